import clsx from 'clsx'
import { Check, Circle, CircleDot, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { Prose } from '@/components/ui/content/prose'
import type { Question } from '@/lib/lessons/lesson'

interface QuestionProps {
  question: Question
  terms?: Record<string, string>
  chosen: string | undefined
  /** Hides the right answer even after an option is chosen. */
  waiting?: boolean
  onChoose: (option: string) => void
  /** Shown after the explanation. */
  children?: ReactNode
}

export function QuestionCard({ question, terms, chosen, waiting, onChoose, children }: QuestionProps) {
  const { options, answer, why } = question
  const isChosen = chosen !== undefined && options.includes(chosen)
  const isShown = isChosen && !waiting
  const right = options[answer - 1]
  const explanation = useRef<HTMLParagraphElement>(null)
  const wasShown = useRef(isShown)
  useEffect(() => {
    if (isShown && !wasShown.current) explanation.current?.scrollIntoView({ block: 'nearest' })
    wasShown.current = isShown
  }, [isShown])
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="font-medium">
        <Prose text={question.question} />
      </legend>
      {options.map((option) => {
        const verdict = !isShown ? undefined : option === right ? 'right' : option === chosen ? 'wrong' : 'other'
        const Icon = verdict === 'right' ? Check : verdict === 'wrong' ? X : option === chosen ? CircleDot : Circle
        return (
          <button
            key={option}
            type="button"
            aria-pressed={option === chosen}
            aria-disabled={isShown}
            onClick={() => isShown || onChoose(option)}
            className={clsx(
              'flex w-full gap-2 rounded-lg border px-2.5 py-1.5 text-left',
              !verdict && 'hover:bg-raised aria-pressed:border-wire aria-pressed:bg-raised',
              verdict && { right: 'border-good text-good', wrong: 'border-bad text-bad', other: 'text-muted' }[verdict],
            )}
          >
            <Icon size={14} className={clsx('mt-0.5 shrink-0', Icon === Circle && 'text-wire')} />
            <Prose text={option} />
            {verdict === 'right' && <span className="sr-only">(the right answer)</span>}
          </button>
        )
      })}
      <p ref={explanation} aria-live="polite" className="scroll-mb-2">
        {isChosen && waiting && (
          <span className="text-muted">Now run the turn, with every switch off, to find out.</span>
        )}
        {isShown && (
          <>
            <b className="font-semibold">{chosen === right ? 'Right.' : 'Not quite.'}</b>{' '}
            <Prose text={why} terms={terms} /> {children}
          </>
        )}
      </p>
    </fieldset>
  )
}
