import { CornerDownLeft, Square } from 'lucide-react'
import { create } from 'zustand'
import { useAction } from '@/components/api/use-action'
import { Breakpoints } from '@/components/run/debugger/breakpoints'
import { useDebug } from '@/components/state/run/debug-store'
import { isFollowUp } from '@/components/state/run/run-actions'
import { useIsActive, useRunState, useRunView, useStatus } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Select, TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { isStandIn } from '@/lib/scenario/model'
import { OtherModel } from './other-model'

/** Kept outside the component, so that switching tabs keeps the text. Undefined until something is typed. */
const useTyped = create<{ text?: string }>(() => ({}))
export const setMessage = (text: string | undefined): void => useTyped.setState({ text })

/** A new run starts with the first sample, so that one click shows a turn. */
export function useMessage(): string {
  const [first = ''] = useScenario().samples
  const hasRun = useRunState((state) => state.id !== undefined)
  return useTyped((state) => state.text) ?? (hasRun ? '' : first)
}

export function Composer() {
  const { send, resume, pause, cancel } = useRunView()
  const scenario = useScenario()
  const message = useMessage()
  const status = useStatus()
  const followUp = useRunState((state) => isFollowUp(state, scenario))
  const loading = useRunState(({ id, run, trouble }) => id !== undefined && !run && !trouble)
  const { busy, error, attempt } = useAction()
  const active = useIsActive()
  const ready = !active && !loading && message.trim() !== ''
  const atBreak = useRunState(({ whole }) => whole?.paused?.waitsFor === 'step')
  const stepping = useDebug((state) => state.step)
  const when = (possible: boolean, work: () => unknown) => (possible && !busy ? () => attempt(work) : undefined)
  const submit = (step: boolean) => when(ready, () => send(message, { step }).then(() => setMessage(undefined)))
  const goOn = (step: boolean) => when(atBreak, () => resume({ step }))
  const first = active ? { label: 'Continue', action: goOn(false) } : { label: 'Run', action: submit(false) }
  const second = !active
    ? { label: 'Step through', action: submit(true) }
    : atBreak || stepping
      ? { label: 'Step', action: goOn(true) }
      : { label: 'Pause', action: when(status === 'running' && !isStandIn(scenario.model), pause) }
  return (
    <div className="space-y-2 p-3.5 pt-2">
      {error && <Notice bad>{error}</Notice>}
      {status === 'stopped' && followUp && <OtherModel />}
      {status === 'stopped' && scenario.samples.length > 0 && (
        <Select
          bare
          label="Sample messages"
          value=""
          options={[['', 'Sample messages'], ...scenario.samples]}
          onChange={setMessage}
        />
      )}
      <TextArea
        bare
        label="Message"
        placeholder={followUp ? 'Ask a follow-up…' : status ? 'Start a new run…' : 'Ask something…'}
        className="[&_textarea]:min-h-16 [&_textarea]:resize-none"
        value={message}
        onChange={setMessage}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          submit(false)?.()
        }}
      />
      <div className="flex gap-1.5">
        <Breakpoints />
        {/* The same two buttons serve every state, so that the keyboard's focus stays on them from step to step. */}
        <Button disabled={!second.action} onClick={second.action}>
          {second.label}
        </Button>
        {active && <Button icon={Square} label="Stop" onClick={() => attempt(cancel)} />}
        <Button look="primary" disabled={!first.action} className="ml-auto" onClick={first.action}>
          {first.label} {!active && <CornerDownLeft size={13} />}
        </Button>
      </div>
    </div>
  )
}
