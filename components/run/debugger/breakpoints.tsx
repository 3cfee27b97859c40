import { CircleDot } from 'lucide-react'
import type { ReactNode } from 'react'
import { useDebug } from '@/components/state/run/debug-store'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'

const BreakpointsDialog = onDemand(async () => (await import('./breakpoints-dialog')).BreakpointsDialog)

interface BreakpointsButtonProps {
  count: number
  renderDialog: (close: () => void) => ReactNode
}

export const BreakpointsButton = ({ count, renderDialog }: BreakpointsButtonProps) => (
  <DialogButton
    address="breakpoints"
    icon={CircleDot}
    label={count ? `Breakpoints: ${count} set` : 'Breakpoints'}
    className={count ? 'px-2! text-bad' : ''}
    renderDialog={renderDialog}
  >
    {count || undefined}
  </DialogButton>
)

export function Breakpoints() {
  const count = useDebug(({ tools, onError, onRefusal }) => tools.length + Number(onError) + Number(onRefusal))
  return <BreakpointsButton count={count} renderDialog={(close) => <BreakpointsDialog onClose={close} />} />
}
