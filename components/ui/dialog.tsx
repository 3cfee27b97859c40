import clsx from 'clsx'
import { X } from 'lucide-react'
import { type ComponentProps, type ReactNode, type SubmitEvent, useEffect, useId, useRef } from 'react'
import { Button } from './button'
import { holdLayout } from './use-media'

interface DialogProps {
  title: string
  wide?: boolean
  onClose: () => void
  /** The main button, which comes last in the footer. */
  action?: ComponentProps<typeof Button> & { verb: string }
  /** Makes the dialog a form, which the main button submits, as does Enter in a field. */
  onSubmit?: () => void
  footer?: ReactNode
  children: ReactNode
}

/** A modal that is open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, action, onSubmit, footer, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null)
  const closer = useRef<HTMLButtonElement>(null)
  const heading = useId()
  const form = useId()
  const { verb, ...button } = action ?? {}
  useEffect(() => holdLayout(), [])
  useEffect(() => {
    const opener = document.activeElement
    dialog.current?.showModal()
    // The content is still loading. From Close, which comes last, Tab would leave the page.
    if (document.activeElement === closer.current) dialog.current?.focus()
    return () => void (opener instanceof HTMLElement && opener.focus())
  }, [])
  function submit(event: SubmitEvent): void {
    event.preventDefault()
    onSubmit?.()
  }
  const Body = onSubmit ? 'form' : 'div'
  return (
    <dialog
      ref={dialog}
      tabIndex={-1}
      aria-labelledby={heading}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      className={clsx(
        'mx-auto mt-[8vh] max-h-[84vh] w-[calc(100%-1.5rem)] flex-col rounded-xl border bg-surface shadow-2xl outline-none backdrop:bg-[#000]/40 open:flex',
        // It inherits from where it was opened, which may be a table's cell.
        'text-left text-sm font-normal whitespace-normal text-ink normal-nums',
        wide ? 'max-w-3xl' : 'max-w-lg',
      )}
    >
      <h2 id={heading} className="px-5 pt-4 pr-12 pb-2 text-base font-semibold wrap-anywhere">
        {title}
      </h2>
      <Body id={form} onSubmit={onSubmit && submit} className="min-h-0 space-y-3 overflow-auto px-5 pt-1 pb-5">
        {children}
      </Body>
      {(action ?? footer) && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">
          {footer}
          {action && (
            <Button look="primary" type={onSubmit ? 'submit' : 'button'} form={onSubmit && form} {...button}>
              {verb}
            </Button>
          )}
        </div>
      )}
      <Button ref={closer} look="quiet" icon={X} label="Close" onClick={onClose} className="absolute top-3 right-3" />
    </dialog>
  )
}
