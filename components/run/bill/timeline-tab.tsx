import { X } from 'lucide-react'
import { memo, useMemo } from 'react'
import type { Billed } from '@/components/state/run/bill-store'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { percent, Swatch } from '@/components/ui/charts/swatch'
import { Empty } from '@/components/ui/notice'
import { formatMs } from '@/lib/base/format'
import { formatShare } from '@/lib/cost/bill-words'
import { type TimelineKind, type Timeline, timelineOf, withoutIdle } from '@/lib/cost/timeline'
import { ROW, Rows } from './rows'

const LOOKS: Record<TimelineKind, { name: string; colour: string }> = {
  model: { name: 'Model', colour: 'var(--color-decide)' },
  tool: { name: 'Tools', colour: 'var(--color-call)' },
  waiting: { name: 'Waiting', colour: 'var(--color-guard)' },
}
const KINDS = ['model', 'tool', 'waiting'] as const

/** The horizontal resolution of the lanes. */
const PLACES = 1000

/** The whole run at a glance, one lane a kind. */
const Lanes = memo(({ timeline: { spans, endMs } }: { timeline: Timeline }) => {
  const place = (ms: number) => Math.round((ms / (endMs || 1)) * (PLACES - 1))
  return (
    <svg aria-hidden viewBox={`0 0 ${PLACES} 3`} preserveAspectRatio="none" className="h-4.5 w-full bg-sunken">
      {KINDS.map((kind, lane) => {
        const strokes = spans
          .filter((span) => span.kind === kind)
          .map((span) => `M${place(span.startMs)} ${lane + 0.5}H${place(span.endMs) + 1}`)
        return <path key={kind} d={[...new Set(strokes)].join('')} stroke={LOOKS[kind].colour} strokeWidth={0.85} />
      })}
    </svg>
  )
})

export function TimelineTab({ billed }: { billed: Billed }) {
  const { inspect } = useRunView()
  const selected = useRunState((state) => state.selected)
  const timeline = useMemo(() => {
    const whole = timelineOf(billed.run)
    return whole?.spans.length ? withoutIdle(whole) : null
  }, [billed])
  if (!timeline)
    return (
      <Empty title="No times">
        This run’s source did not record when its steps happened. The bill does not need them.
      </Empty>
    )

  const { spans, totals, endMs, idleMs } = timeline
  const total = totals.model + totals.tool + totals.waiting
  return (
    <div className="flex h-full flex-col">
      <div className="flex shrink-0 flex-wrap items-center gap-x-3 px-3.5 pt-1.5 pb-1 text-xs tabular-nums">
        {KINDS.map((kind) => (
          <p key={kind}>
            <Swatch colour={LOOKS[kind].colour} hatched={kind === 'waiting'} />
            {LOOKS[kind].name} <b className="font-semibold">{formatMs(totals[kind])}</b>{' '}
            <span className="text-muted">{formatShare(totals[kind] / (total || 1))}</span>
          </p>
        ))}
        <p className="ml-auto text-muted">
          {formatMs(endMs)} from end to end{idleMs > 0 && `, without ${formatMs(idleMs)} idle`}
        </p>
      </div>
      <div className="flex shrink-0 items-center gap-2 border-b px-3.5 pb-1 text-xs text-muted">
        <span className="w-[30%] max-w-56 shrink-0">Whole run</span>
        <div className="mr-19 flex-1">
          <Lanes timeline={timeline} />
        </div>
      </div>
      <Rows label="Timeline" items={spans}>
        {({ kind, label, seq, startMs, endMs: end, depth, failed, open }) => (
          <button
            type="button"
            title={label}
            aria-current={String(seq) === selected || undefined}
            onClick={() => inspect(seq)}
            className={ROW}
          >
            <span className="flex w-[30%] max-w-56 shrink-0 items-center gap-1" style={{ paddingLeft: depth * 10 }}>
              <span className="truncate">
                {kind !== 'tool' && <span className="text-muted">{LOOKS[kind].name} </span>}
                {label}
              </span>
              {failed && <X role="img" aria-label="failed" size={12} strokeWidth={2.5} className="shrink-0 text-bad" />}
            </span>
            <span className="relative h-3 flex-1">
              <span
                className={`absolute inset-y-0 min-w-0.5 rounded-xs ${kind === 'waiting' ? 'hatched' : ''}`}
                style={{
                  left: percent(startMs / (endMs || 1)),
                  width: percent((end - startMs) / (endMs || 1)),
                  backgroundColor: failed ? 'var(--color-bad)' : LOOKS[kind].colour,
                }}
              />
            </span>
            <span className="w-17 shrink-0 text-right text-muted">{open ? 'not ended' : formatMs(end - startMs)}</span>
          </button>
        )}
      </Rows>
    </div>
  )
}
