import type { ReactNode } from 'react'
import { useAction } from '@/components/api/use-action'
import { closeDialog } from '@/components/state/tools-store'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { messageOf } from '@/lib/base/input-error'

/** Parses text that is still being typed, giving the value or the error. */
export function tryReading<Value>(read: () => Value): { value?: Value; problem?: string } {
  try {
    return { value: read() }
  } catch (error) {
    return { problem: messageOf(error) }
  }
}

export const nonEmptyLines = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim())

export const asLines = (values: Record<string, string>, between: string): string =>
  Object.entries(values)
    .map((pair) => pair.join(between))
    .join('\n')

interface FormDialogProps {
  title: string
  verb: string
  /** Throws what is wrong, and the dialog stays open. */
  onSubmit: () => unknown
  /** Forgets what was typed, once it is submitted or cancelled. Esc and Close keep it for the next time. */
  onDone?: () => void
  /** Given by a short form that is not one of the Tools page's dialogs. */
  onClose?: () => void
  children: ReactNode
}

export function FormDialog({ title, verb, onSubmit, onDone, onClose, children }: FormDialogProps) {
  const { busy, error, attempt } = useAction()
  const close = onClose ?? closeDialog
  function finish(): void {
    close()
    onDone?.()
  }
  const submit = () =>
    attempt(async () => {
      await onSubmit()
      finish()
    })
  const footer = (
    <>
      <p role="alert" className="min-w-0 flex-1 wrap-anywhere text-bad max-sm:not-empty:basis-full">
        {error}
      </p>
      <Button onClick={finish}>Cancel</Button>
    </>
  )
  return (
    <Dialog
      wide={!onClose}
      title={title}
      onClose={close}
      action={{ verb, disabled: busy }}
      onSubmit={submit}
      footer={footer}
    >
      {children}
    </Dialog>
  )
}
