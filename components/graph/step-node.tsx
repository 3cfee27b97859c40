import clsx from 'clsx'
import { Check, ChevronDown, ChevronRight, Hand, LoaderCircle, PenLine, TriangleAlert, X } from 'lucide-react'
import { pointingAt, useBill, useHovered } from '@/components/bill/bill-store'
import { Carriage } from '@/components/bill/carriage'
import { Chip } from '@/components/ui/chip'
import { type Description, describeStep } from '@/components/workbench/describe-step'
import { inspect, isUnfolded, shownNode, unfold, useWorkbench } from '@/components/workbench/workbench-store'
import { placeIn } from '@/lib/cost/call-bill'
import { plural } from '@/lib/text/format'
import type { Call } from '@/lib/trace/run'
import type { Placed } from './layout'

export const LANES = [
  { name: 'Decide', note: 'the model asks', text: 'text-decide', edge: 'border-l-decide' },
  { name: 'Guard', note: 'your code acts', text: 'text-guard', edge: 'border-l-guard' },
  { name: 'Call', note: '', text: 'text-call', edge: 'border-l-call' },
  { name: 'Observe', note: '', text: 'text-observe', edge: 'border-l-observe' },
] as const

const SIGNS = {
  ok: [Check, 'text-good'],
  changed: [PenLine, 'text-guard'],
  flagged: [TriangleAlert, 'text-guard'],
  failed: [X, 'text-bad'],
  working: [LoaderCircle, 'text-muted motion-safe:animate-spin'],
  waiting: [Hand, 'text-guard'],
} as const

export function Sign({ state }: Pick<Description, 'state'>) {
  if (state === 'plain') return null
  const [Icon, look] = SIGNS[state]
  return <Icon role="img" aria-label={state} size={13} strokeWidth={2.5} className={clsx('shrink-0', look)} />
}

function FoldButton({ call }: { call: Call }) {
  const open = useWorkbench((state) => isUnfolded(call, state.unfolded))
  const Icon = open ? ChevronDown : ChevronRight
  return (
    <button
      type="button"
      aria-expanded={open}
      aria-label={`Steps of the sub-agent ${call.request.name}`}
      onClick={() => unfold(call.id, !open)}
      className="absolute right-1 bottom-1 flex h-6 items-center rounded bg-raised pr-1.5 pl-0.5 text-xs text-muted hover:text-ink"
    >
      <Icon size={13} /> {plural(call.thread?.turns[0]?.iterations.length ?? 0, 'row')}
    </button>
  )
}

export function StepNode({ placed }: { placed: Placed }) {
  const { id, step, lane, small } = placed
  const selected = useWorkbench((state) => shownNode(state)?.id === id)
  const toCome = useWorkbench(({ run }) => Number.parseInt(id) >= (run?.events.length ?? 0))
  const streamed = useWorkbench(({ draft }) =>
    draft && String(draft.seq) === id ? (draft.text || draft.reasoning).slice(-22) : '',
  )
  const { title, line, foot, badge, state, sentence } = describeStep(step)
  const billed = useBill()
  const observation = billed?.observations.get(Number(id))
  const call = step.kind === 'decide' ? billed?.calls.get(Number(id)) : undefined
  const lit = useHovered(({ seq }) => seq !== undefined && (String(seq) === id || Boolean(call && placeIn(call, seq))))
  const look =
    step.kind === 'stop'
      ? 'items-center rounded-full bg-ink px-2 text-surface'
      : [
          'rounded-lg border border-l-3 bg-surface px-2.5 hover:shadow-sm',
          state === 'failed' ? 'border-l-bad' : LANES[lane].edge,
        ]
  return (
    <>
      <button
        type="button"
        data-step={id}
        data-kind={step.kind}
        title={sentence}
        tabIndex={selected ? 0 : -1}
        aria-current={selected ? 'step' : undefined}
        data-lit={lit || undefined}
        onClick={() => inspect(id)}
        {...(observation && pointingAt(observation.seq))}
        className={clsx(
          'flex size-full flex-col justify-center gap-0.5 text-left outline-offset-1 *:max-w-full',
          look,
          lit && (observation ? 'ring-4 ring-lit' : 'ring-2 ring-lit'),
          selected && 'outline-2 outline-ink',
          toCome && 'border border-dashed border-l-line! bg-sunken! text-muted!',
          (placed.link === 'free-retry' || step.kind === 'hosted') && 'border-dashed [border-left-style:solid]',
        )}
      >
        <span className={clsx('flex items-center gap-1 font-semibold', step.kind === 'stop' && 'text-xs')}>
          <span className="truncate">{title}</span> <Sign state={state} />
          {small && (foot ?? badge) && <span className="truncate text-xs font-normal text-muted">{foot ?? badge}</span>}
          {!small && badge && step.kind !== 'call' && (
            <Chip tone="warn" className="min-w-0 shrink! truncate">
              {badge}
            </Chip>
          )}
        </span>
        {!small && (
          <span className="flex min-h-4 items-center gap-1">
            <code className="truncate text-xs">{line ?? streamed}</code>
            {badge && step.kind === 'call' && <Chip tone="info">{badge}</Chip>}
          </span>
        )}
        {!small && (
          <span className="@container min-h-4 w-full truncate text-xs text-muted tabular-nums">
            {observation?.sends && !observation.call.observed?.unrecorded ? (
              <Carriage observation={observation} estimated={billed?.bill.estimated} />
            ) : (
              foot
            )}
          </span>
        )}
      </button>
      {step.kind === 'call' && step.call.thread && <FoldButton call={step.call} />}
    </>
  )
}
