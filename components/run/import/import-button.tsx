import { FileUp } from 'lucide-react'
import type { ComponentProps } from 'react'
import { useMay } from '@/components/api/access-store'
import { Button } from '@/components/ui/button'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'

const ImportDialog = onDemand(async () => (await import('./import-dialog')).ImportDialog)

/** With a `label`, it shows only its icon. */
export function ImportButton(button: ComponentProps<typeof Button>) {
  if (!useMay('member')) return null
  return (
    <DialogButton icon={FileUp} {...button} renderDialog={(close) => <ImportDialog onClose={close} />}>
      {button.label ? undefined : 'Import traces'}
    </DialogButton>
  )
}
