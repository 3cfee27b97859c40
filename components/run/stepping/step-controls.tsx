import { Square } from 'lucide-react'
import { useAction } from '@/components/api/use-action'
import { BreakpointsButton } from '@/components/run/debugger/breakpoints'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import type { Release, StepSession } from '@/lib/trace/hold'
import { ProxyBreakpointsDialog, setBreakpoints } from './proxy-breakpoints'

interface StepControlsProps {
  session: StepSession
  /** Absent while nothing is held. */
  release?: (action: Release['action']) => Promise<unknown>
}

/** The buttons stay in place from step to step, so that the keyboard's focus does. */
export function StepControls({ session, release }: StepControlsProps) {
  const { busy, error, attempt } = useAction()
  const { step, tools, onError } = session.breakpoints
  const pauses = !release && !step
  const button = (work?: () => Promise<unknown>) => ({
    disabled: !work || busy,
    // The second click of a double click would let the next exchange go unseen.
    once: true,
    onClick: () => work && attempt(work),
  })
  const releasing = (action: Release['action']) => release && (() => release(action))
  return (
    <div className="space-y-2 border-t p-3.5">
      {error && <Notice bad>{error}</Notice>}
      <div className="flex gap-1.5">
        <BreakpointsButton
          count={tools.length + Number(onError)}
          renderDialog={(close) => <ProxyBreakpointsDialog session={session} onClose={close} />}
        />
        <Button icon={Square} label="Stop" {...button(releasing('stop'))} />
        <span className="flex-1" />
        <Button {...button(releasing('continue'))}>Continue</Button>
        <Button look="primary" {...button(pauses ? () => setBreakpoints(session, { step: true }) : releasing('step'))}>
          {pauses ? 'Pause' : 'Step'}
        </Button>
      </div>
    </div>
  )
}
