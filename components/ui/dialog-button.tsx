import { type ComponentProps, type ReactNode, useState } from 'react'
import { Button } from './button'

type DialogButtonProps = ComponentProps<typeof Button> & { renderDialog: (close: () => void) => ReactNode }

/** A button that opens a dialog, which is rendered only while it is open. */
export function DialogButton({ renderDialog, ...button }: DialogButtonProps) {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button aria-haspopup="dialog" {...button} onClick={() => setOpen(true)} />
      {open && renderDialog(() => setOpen(false))}
    </>
  )
}
