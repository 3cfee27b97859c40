import { CircleDot } from 'lucide-react'
import { useDebug } from '@/components/state/run/debug-store'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'

const BreakpointsDialog = onDemand(async () => (await import('./breakpoints-dialog')).BreakpointsDialog)

export function Breakpoints() {
  const count = useDebug(({ tools, onError, onRefusal }) => tools.length + Number(onError) + Number(onRefusal))
  return (
    <DialogButton
      icon={CircleDot}
      label={count ? `Breakpoints: ${count} set` : 'Breakpoints'}
      className={count ? 'px-2! text-bad' : ''}
      renderDialog={(close) => <BreakpointsDialog onClose={close} />}
    >
      {count || undefined}
    </DialogButton>
  )
}
