import { FileUp } from 'lucide-react'
import { type ComponentProps, useState } from 'react'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'

const ImportDialog = onDemand(async () => (await import('./import-dialog')).ImportDialog)

/** With a `label`, it shows only its icon. */
export function ImportButton(button: ComponentProps<typeof Button>) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button icon={FileUp} {...button} onClick={() => setOpen(true)}>
        {button.children ?? (button.label ? undefined : 'Import traces')}
      </Button>
      {open && <ImportDialog onClose={() => setOpen(false)} />}
    </>
  )
}
