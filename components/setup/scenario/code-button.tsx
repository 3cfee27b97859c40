import { FileCode } from 'lucide-react'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'

const CodeDialog = onDemand(async () => (await import('./code-dialog')).CodeDialog)

export const CodeButton = ({ id, children }: { id?: string; children: string }) => (
  <DialogButton address="code" small icon={FileCode} renderDialog={(close) => <CodeDialog id={id} onClose={close} />}>
    {children}
  </DialogButton>
)
