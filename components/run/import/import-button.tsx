import { FileUp } from 'lucide-react'
import { type ComponentProps, lazy, Suspense, useState } from 'react'
import { Button } from '@/components/ui/button'

const ImportDialog = lazy(() => import('./import-dialog'))

/** With a `label`, it shows only its icon. */
export function ImportButton(button: ComponentProps<typeof Button>) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button icon={FileUp} {...button} onClick={() => setOpen(true)}>
        {button.children ?? (button.label ? undefined : 'Import traces')}
      </Button>
      <Suspense>{open && <ImportDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  )
}
