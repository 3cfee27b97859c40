import { type ComponentProps, type ReactNode, useEffect, useState } from 'react'
import { Button } from './button'

type DialogButtonProps = ComponentProps<typeof Button> & {
  renderDialog: (close: () => void) => ReactNode
  /** Names the open dialog in the address, so that it survives a reload. It must be unique on its page. */
  address?: string
}

const addressed = () => new URLSearchParams(location.search).get('dialog')

/** Not through nuqs, which tells Next's router, and so would cancel a link that was just followed from the dialog. */
function setAddressed(name: string | null): void {
  const url = new URL(location.href)
  if (name === null) url.searchParams.delete('dialog')
  else url.searchParams.set('dialog', name)
  history.replaceState(history.state, '', url)
}

/** A button that opens a dialog, which is rendered only while it is open. */
export function DialogButton({ renderDialog, address, ...button }: DialogButtonProps) {
  const [open, setOpen] = useState(() => address !== undefined && address === addressed())
  useEffect(() => {
    if (!open || address === undefined) return
    setAddressed(address)
    return () => void (addressed() === address && setAddressed(null))
  }, [open, address])
  return (
    <>
      <Button aria-haspopup="dialog" {...button} onClick={() => setOpen(true)} />
      {open && renderDialog(() => setOpen(false))}
    </>
  )
}
