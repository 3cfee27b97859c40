import { useDebug } from '@/components/state/run/debug-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { bindChanges } from '@/components/ui/fields/bind'
import { Dialog } from '@/components/ui/dialog'
import { Switch } from '@/components/ui/fields/fields'
import { ToolBreakpoints } from './tool-breakpoints'

export function BreakpointsDialog({ onClose }: { onClose: () => void }) {
  const debug = useDebug()
  const field = bindChanges(debug, (change) => useDebug.setState(change))
  const names = usePreview().preview?.catalog.map((tool) => tool.name) ?? []
  return (
    <Dialog title="Breakpoints" onClose={onClose}>
      <p className="text-muted">A turn pauses at these, so that you can look before you step or continue.</p>
      <Switch label="On an error" hint="A tool or the provider fails." {...field('onError')} />
      <Switch
        label="On a refusal"
        hint="A guard refuses a call, or the provider refuses to answer."
        {...field('onRefusal')}
      />
      <ToolBreakpoints names={names} {...field('tools')} />
    </Dialog>
  )
}
