import { useState } from 'react'
import { call } from '@/components/api/call'
import { refetch } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { ToolBreakpoints } from '@/components/run/debugger/tool-breakpoints'
import { Dialog } from '@/components/ui/dialog'
import { Switch } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import type { ProxyBreakpoints, StepSession } from '@/lib/trace/hold'

export async function setBreakpoints({ id, breakpoints }: StepSession, change: Partial<ProxyBreakpoints>) {
  await call('PUT /api/stepping/{id}/breakpoints', { params: { id }, body: { ...breakpoints, ...change } })
  await refetch('GET /api/stepping')
}

export function ProxyBreakpointsDialog({ session, onClose }: { session: StepSession; onClose: () => void }) {
  const { error, attempt } = useAction()
  // Shown at once, so that a second quick change builds on the first.
  const [{ tools, onError }, show] = useState(session.breakpoints)
  function change(changed: Partial<ProxyBreakpoints>): void {
    const all = { ...session.breakpoints, tools, onError, ...changed }
    show(all)
    attempt(() => setBreakpoints(session, all))
  }
  return (
    <Dialog title="Breakpoints" onClose={onClose}>
      <p className="text-muted">After Continue, your agent is held again at these.</p>
      <Switch
        label="On an error"
        hint="A tool or the provider fails."
        value={onError}
        onChange={(on) => change({ onError: on })}
      />
      <ToolBreakpoints names={session.tools} value={tools} onChange={(names) => change({ tools: names })} />
      {error && <Notice bad>{error}</Notice>}
    </Dialog>
  )
}
