import clsx from 'clsx'
import { Check, ChevronDown, ChevronRight, Hand, LoaderCircle, PenLine, TriangleAlert, X } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { Carriage } from '@/components/run/bill/carriage'
import { type Description, describeStep } from '@/components/run/steps/describe-step'
import { pointingAt, useBilled, useHovered } from '@/components/state/run/bill-store'
import type { Placed } from '@/components/state/run/layout'
import { inspect, isUnfolded, shownNode, unfold, useWorkbench } from '@/components/state/run/run-store'
import { Chip } from '@/components/ui/chip'
import { plural } from '@/lib/base/format'
import { placeIn } from '@/lib/cost/call-bill'
import type { Call } from '@/lib/trace/run'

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
  const rows = useWorkbench(() => call.thread?.turns[0]?.iterations.length ?? 0)
  const Icon = open ? ChevronDown : ChevronRight
  return (
    <button
      type="button"
      aria-expanded={open}
      aria-label={`Steps of the sub-agent ${call.request.name}`}
      onClick={() => unfold(call.id, !open)}
      className="absolute right-1 bottom-1 flex h-6 items-center rounded bg-raised pr-1.5 pl-0.5 text-xs text-muted hover:text-ink"
    >
      <Icon size={13} /> {plural(rows, 'row')}
    </button>
  )
}

/** All that a node shows of its step, so that it is drawn again only when some of this has changed. */
function faceOf({ step, lane, small, link }: Placed) {
  const agent = step.kind === 'call' && step.call.thread ? step.call : undefined
  return { ...describeStep(step), kind: step.kind, lane, small, link, agent }
}
const faces = new WeakMap<Placed, ReturnType<typeof faceOf>>()

export function StepNode({ id }: { id: string }) {
  const face = useWorkbench(
    useShallow(({ layout }) => {
      const placed = layout?.byId.get(id)
      if (placed && !faces.has(placed)) faces.set(placed, faceOf(placed))
      return placed && faces.get(placed)
    }),
  )
  const selected = useWorkbench((state) => shownNode(state)?.id === id)
  const toCome = useWorkbench(({ run }) => Number.parseInt(id) >= (run?.events.length ?? 0))
  const streamed = useWorkbench(({ draft }) =>
    draft && String(draft.seq) === id ? (draft.text || draft.reasoning).slice(-22) : '',
  )
  const observation = useBilled(({ billed }) => billed?.observations.get(Number(id)))
  const estimated = useBilled(({ billed }) => billed?.bill.estimated)
  const lit = useHovered(({ seq }) => {
    const call = useBilled.getState().billed?.calls.get(Number(id))
    return seq !== undefined && (String(seq) === id || Boolean(call && placeIn(call, seq)))
  })
  if (!face) return null
  const { title, line, foot, badge, state, sentence, kind, lane, small, link, agent } = face
  const look =
    kind === 'stop'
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
        data-kind={kind}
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
          (link === 'free-retry' || kind === 'hosted') && 'border-dashed [border-left-style:solid]',
        )}
      >
        <span className={clsx('flex items-center gap-1 font-semibold', kind === 'stop' && 'text-xs')}>
          <span className="truncate">{title}</span> <Sign state={state} />
          {small && (foot ?? badge) && <span className="truncate text-xs font-normal text-muted">{foot ?? badge}</span>}
          {!small && badge && kind !== 'call' && (
            <Chip tone="warn" className="min-w-0 shrink! truncate">
              {badge}
            </Chip>
          )}
        </span>
        {!small && (
          <span className="flex min-h-4 items-center gap-1">
            <code className="truncate text-xs">{line ?? streamed}</code>
            {badge && kind === 'call' && <Chip tone="info">{badge}</Chip>}
          </span>
        )}
        {!small && (
          <span className="@container min-h-4 w-full truncate text-xs text-muted tabular-nums">
            {observation?.sends && !observation.call.observed?.unrecorded ? (
              <Carriage observation={observation} estimated={estimated} />
            ) : (
              foot
            )}
          </span>
        )}
      </button>
      {agent && <FoldButton call={agent} />}
    </>
  )
}
