import type { LessonState } from './learners'

const MARKS: Record<LessonState, [sign: string, look: string]> = {
  right: ['✓', 'bg-good/10 text-good'],
  wrong: ['✕', 'bg-bad/10 text-bad'],
  started: ['•', 'bg-call/10 text-call'],
  none: ['', 'bg-raised'],
}

export const LessonMark = ({ state, title }: { state: LessonState; title?: string }) => (
  <span
    aria-hidden
    title={title}
    className={`inline-grid size-4.5 shrink-0 place-items-center rounded text-xs leading-none ${MARKS[state][1]}`}
  >
    {MARKS[state][0]}
  </span>
)
