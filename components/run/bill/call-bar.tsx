import { CornerDownRight, RotateCw, X } from 'lucide-react'
import { type MouseEvent, useMemo, useRef } from 'react'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { kindColour, percent } from '@/components/ui/charts/swatch'
import { formatCount, plural } from '@/lib/base/format'
import type { ObservationBill } from '@/lib/cost/bill'
import { type CallBill, KIND_LABELS, KINDS } from '@/lib/cost/call-bill'
import { mostBilledFor } from '@/lib/cost/ledger'
import { costWords } from '@/lib/cost/prices/price-words'
import { onlyRetries } from '@/lib/cost/retries'
import { ROW } from './rows'
import { observationAt, offsetOf, type Stretch, stretchOf } from './stack'

/** An observation narrower than this share of the widest bar gets no line of its own. */
const LEAST_DIVIDED = 0.008

interface CallBarProps {
  call: CallBill
  number: number
  count: number
  /** The tokens of the largest call. */
  widest: number
  observations: ObservationBill[]
  lit?: ObservationBill
  money: boolean
}

const widthFor = (largest: number, words: number) => `${formatCount(largest).length + words}ch`

function markOf({ entry: { ended, decision } }: CallBill) {
  if (ended.type === 'model-failed') return { Icon: X, word: 'failed', look: 'text-bad' }
  if (onlyRetries(decision.iteration)) return { Icon: RotateCw, word: 'retry', look: 'text-guard' }
  if (decision.iteration.turn.thread.depth > 0) return { Icon: CornerDownRight, word: 'sub-agent', look: 'text-call' }
}

export function CallBar({ call, number, count, widest, observations, lit, money }: CallBarProps) {
  const { inspect, bills } = useRunView()
  const track = useRef<HTMLSpanElement>(null)
  const selected = useRunState((state) => state.selected === String(call.seq))
  const divided = useMemo(
    () =>
      observations.flatMap(({ seq, size }) => {
        const stretch = mostBilledFor(size) >= widest * LEAST_DIVIDED && stretchOf(call, seq)
        return stretch && stretch.tokens >= widest * LEAST_DIVIDED ? stretch : []
      }),
    [call, observations, widest],
  )
  const litStretch = lit && stretchOf(call, lit.seq)
  const mark = markOf(call)
  const parts = KINDS.map((kind) => ({ kind, from: offsetOf(call, kind), ...call.kinds[kind] }))
    .filter(({ tokens }) => tokens > 0)
    .map((part) => ({
      ...part,
      words: `${KIND_LABELS[part.kind]}: ${plural(part.tokens, 'token')}${part.cachedTokens ? `, ${formatCount(part.cachedTokens)} cached` : ''}`,
    }))
  const box = ({ from, tokens }: Stretch) => ({ left: percent(from / widest), width: percent(tokens / widest) })

  function pointedAt({ clientX }: MouseEvent): number | undefined {
    const { left = 0, width = 1 } = track.current?.getBoundingClientRect() ?? {}
    return observationAt(call, observations, ((clientX - left) / width) * widest)?.seq
  }

  return (
    <button
      type="button"
      aria-current={selected || undefined}
      onPointerMove={(event) => bills.hover(pointedAt(event))}
      onPointerLeave={() => bills.hover()}
      onClick={(event) => inspect(pointedAt(event) ?? call.seq)}
      className={ROW}
    >
      <span className="flex shrink-0 items-center gap-1 text-muted" style={{ width: widthFor(count, 6) }}>
        Call {formatCount(number)}
        {mark && (
          <span title={mark.word} className={mark.look}>
            <mark.Icon role="img" aria-label={mark.word} size={11} strokeWidth={2.5} />
          </span>
        )}
      </span>
      <span
        ref={track}
        role="img"
        aria-label={parts.map(({ words }) => words).join('; ')}
        className="relative h-4 flex-1"
      >
        {parts.map(({ kind, words, cachedTokens, ...stretch }) => (
          <span
            key={kind}
            title={words}
            className="absolute inset-y-0 min-w-0.5 overflow-hidden rounded-xs border-r border-transparent bg-clip-padding"
            style={{ ...box(stretch), backgroundColor: kindColour(kind) }}
          >
            <span
              className="hatched block h-full opacity-75"
              style={{ width: percent(cachedTokens / stretch.tokens) }}
            />
          </span>
        ))}
        {divided.map((stretch) => (
          <span
            key={stretch.from}
            className="pointer-events-none absolute inset-y-0 border-r border-surface"
            style={box(stretch)}
          />
        ))}
        {litStretch && (
          <span
            data-lit
            className="pointer-events-none absolute -inset-y-0.5 min-w-1 rounded-xs border border-ink bg-lit"
            style={box(litStretch)}
          />
        )}
      </span>
      <span className="shrink-0 text-right" style={{ width: widthFor(widest, 4.5) }}>
        {call.estimated && call.tokens > 0 && '≈ '}
        {formatCount(call.tokens)} tok
      </span>
      {money && <span className="w-17 shrink-0 text-right text-muted">{costWords(call)}</span>}
    </button>
  )
}
