import { GitFork } from 'lucide-react'
import { useState } from 'react'
import type { Placed } from '@/components/state/run/layout'
import { useRunState } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'
import type { Run } from '@/lib/trace/run'
import { importedOf, whyNoFork } from '@/lib/trace/traced'

const ForkDialog = onDemand(async () => (await import('./fork-dialog')).ForkDialog)
const TraceForkDialog = onDemand(async () => (await import('./trace-fork-dialog')).TraceForkDialog)

/** An imported step cannot be forked if the trace lacks its context, or if it is a tool call that never ran. */
function isForkable({ id, step }: Placed, run: Run | undefined): boolean {
  if (!importedOf(step)) return true
  if (step.kind === 'call' && step.call.attempts.length === 0) return false
  return !whyNoFork(run?.events ?? [], Number.parseInt(id))
}

export function ForkButton({ node }: { node: Placed }) {
  // The step is kept in state, since a live run moves on while the dialog is open.
  const [from, setFrom] = useState<Placed>()
  const whole = useRunState((state) => state.whole)
  if (!isForkable(from ?? node, whole)) return null
  const Asking = from && importedOf(from.step) ? TraceForkDialog : ForkDialog
  return (
    <>
      <Button small icon={GitFork} aria-label="Fork from here" title="Fork from here" onClick={() => setFrom(node)}>
        Fork
      </Button>
      {from && <Asking node={from} onClose={() => setFrom(undefined)} />}
    </>
  )
}
