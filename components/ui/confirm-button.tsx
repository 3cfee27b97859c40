import { type ComponentProps, type ReactNode, useState } from 'react'
import { AnswerButton } from './answer-button'
import { Button } from './button'
import { Dialog } from './dialog'

type ConfirmProps = ComponentProps<typeof Button> & {
  question: string
  detail: string
  /** Shown under the detail, and made only once the question is asked. */
  more?: ReactNode
  verb: string
  onConfirm: () => void
}

/** A button for what cannot be undone. */
export function ConfirmButton({ question, detail, more, verb, onConfirm, ...button }: ConfirmProps) {
  const [asking, setAsking] = useState(false)
  const close = () => setAsking(false)
  const confirm = () => {
    close()
    onConfirm()
  }
  const footer = (
    <>
      <Button onClick={close}>Keep it</Button>
      <AnswerButton key={question} look="primary" onClick={confirm}>
        {verb}
      </AnswerButton>
    </>
  )
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)} />
      {asking && (
        <Dialog title={question} onClose={close} footer={footer}>
          <p className="wrap-anywhere text-muted">{detail}</p>
          {more}
        </Dialog>
      )}
    </>
  )
}
