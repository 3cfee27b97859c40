import clsx from 'clsx'
import { X } from 'lucide-react'
import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from 'react'
import { Button } from './button'

interface DialogProps {
  title: string
  wide?: boolean
  onClose: () => void
  /** The main button, which comes last in the footer. */
  action?: ComponentProps<typeof Button> & { verb: string }
  footer?: ReactNode
  children: ReactNode
}

/** A modal that is open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, action, footer, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null)
  const heading = useId()
  const { verb, ...button } = action ?? {}
  useEffect(() => {
    const opener = document.activeElement
    dialog.current?.showModal()
    return () => void (opener instanceof HTMLElement && opener.focus())
  }, [])
  return (
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      className={clsx(
        'mx-auto mt-[8vh] max-h-[84vh] w-[calc(100%-1.5rem)] flex-col rounded-xl border bg-surface text-ink shadow-2xl backdrop:bg-[#000]/40 open:flex',
        wide ? 'max-w-3xl' : 'max-w-lg',
      )}
    >
      <h2 id={heading} className="px-5 pt-4 pr-12 pb-2 text-base font-semibold">
        {title}
      </h2>
      <div className="min-h-0 space-y-3 overflow-auto px-5 pt-1 pb-5">{children}</div>
      {(action ?? footer) && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">
          {footer}
          {action && (
            <Button look="primary" {...button}>
              {verb}
            </Button>
          )}
        </div>
      )}
      <Button look="quiet" icon={X} label="Close" onClick={onClose} className="absolute top-3 right-3" />
    </dialog>
  )
}
