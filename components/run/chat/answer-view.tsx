import { memo, type ReactNode } from 'react'
import { claimSource, whereFrom } from '@/components/run/inspector/claims'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { TextView } from '@/components/ui/content/text-view'
import { onDemand } from '@/components/ui/on-demand'
import type { Turn } from '@/lib/trace/run'
import { PlainAnswer } from './plain-answer'

const Markdown = onDemand(async () => (await import('./markdown')).Markdown, PlainAnswer)

/** Above this, parsing Markdown would hold up the page. */
const MOST_MARKDOWN_CHARS = 30_000

const UNDERLINES = {
  grounded: 'decoration-good decoration-solid',
  derived: 'decoration-call decoration-dashed',
  ungrounded: 'decoration-bad decoration-wavy',
}

/** An answer with each figure and citation linked to where it came from. */
export const AnswerView = memo(function AnswerView({ text, turn }: { text: string; turn: Turn }) {
  const { inspect } = useRunView()
  const run = useRunState((state) => state.whole)
  const claims = turn.output?.claims ?? []
  const renderSpan = (index: number, children: ReactNode) => {
    const claim = claims[index]
    if (!claim) return children
    const step =
      (claim.status === 'grounded' ? claimSource(claim.sources[0], turn, run).step : undefined) ?? turn.output?.seq ?? 0
    return (
      <button
        type="button"
        title={whereFrom(claim, turn, run)}
        onClick={() => inspect(step)}
        className={`text-left underline underline-offset-3 select-text ${UNDERLINES[claim.status]}`}
      >
        {children}
      </button>
    )
  }
  if (text.length > MOST_MARKDOWN_CHARS) return <TextView exact text={text} />
  return <Markdown text={text} spans={claims} renderSpan={renderSpan} />
})
