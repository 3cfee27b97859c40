import { type ComponentProps, useEffect, useState } from 'react'
import { Button } from './button'

/** Longer than a double click, and than it takes to notice that the screen has changed. */
const NOTICE_MS = 600

/**
 * A button that answers a question. It works only once it has been in view for a moment, so it cannot take a click that
 * was meant for what stood there before. Give it, or what holds it, a new `key` for each question.
 */
export function AnswerButton({ disabled, ...button }: ComponentProps<typeof Button>) {
  const [seen, setSeen] = useState(false)
  useEffect(() => {
    if (seen) return
    let timer: number | undefined
    const wait = () => {
      clearTimeout(timer)
      if (!document.hidden) timer = window.setTimeout(() => setSeen(true), NOTICE_MS)
    }
    wait()
    document.addEventListener('visibilitychange', wait)
    return () => {
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', wait)
    }
  }, [seen])
  return <Button {...button} disabled={disabled || !seen} />
}
