import clsx from 'clsx'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { useShallow } from 'zustand/react/shallow'
import { Carriage } from '@/components/run/bill/carriage'
import { nodeArgument } from '@/components/run/steps/describe-call'
import { describeStep } from '@/components/run/steps/describe-step'
import { LANES } from '@/components/run/steps/lanes'
import { StepSign } from '@/components/run/steps/step-sign'
import type { Placed } from '@/components/state/run/layout'
import { isUnfolded, shownNode } from '@/components/state/run/run-store'
import { useBillState, useRunState, useRunView } from '@/components/state/run/run-view'
import { Chip } from '@/components/ui/chip'
import { plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import { placeIn } from '@/lib/cost/call-bill'
import { costWords } from '@/lib/cost/prices/price-words'
import type { Call } from '@/lib/trace/run'

function FoldButton({ call }: { call: Call }) {
  const { unfold } = useRunView()
  const open = useRunState((state) => isUnfolded(call, state.unfolded))
  const rows = useRunState(() => sumOf(call.thread?.turns ?? [], ({ iterations }) => iterations.length))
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
  const face = { ...describeStep(step), kind: step.kind, lane, small, link, agent }
  if (step.kind !== 'call') return face
  // A call shows what it was asked, and under that how it went.
  return { ...face, line: nodeArgument(step.call), foot: [face.line, face.foot].filter(Boolean).join(' · ') }
}
const faces = new WeakMap<Placed, ReturnType<typeof faceOf>>()

export function StepNode({ id }: { id: string }) {
  const { inspect, bills } = useRunView()
  const face = useRunState(
    useShallow(({ layout }) => {
      const placed = layout?.byId.get(id)
      if (placed && !faces.has(placed)) faces.set(placed, faceOf(placed))
      return placed && faces.get(placed)
    }),
  )
  const selected = useRunState((state) => shownNode(state)?.id === id)
  const toCome = useRunState(({ run }) => Number.parseInt(id) >= (run?.events.length ?? 0))
  const streamed = useRunState(({ draft }) =>
    draft && String(draft.seq) === id ? (draft.text || draft.reasoning).slice(-22) : '',
  )
  const observation = useBillState(({ billed }) => billed?.observations.get(Number(id)))
  const estimated = useBillState(({ billed }) => billed?.bill.estimated)
  const lit = useBillState(({ billed, hovered: seq }) => {
    const call = billed?.calls.get(Number(id))
    return seq !== undefined && (String(seq) === id || Boolean(call && placeIn(call, seq)))
  })
  const agentCost = useBillState(({ billed }) => {
    const spent = face?.agent && billed?.bill.agents.get(face.agent.id)
    return spent?.knownUsd ? costWords(spent) : undefined
  })
  if (!face) return null
  const { title, line, foot, badge, state, sentence, kind, lane, small, link, agent } = face
  const look =
    kind === 'stop'
      ? 'items-center rounded-full bg-ink px-2 text-surface'
      : [
          'rounded-lg border border-l-3 bg-surface px-2 hover:shadow-sm',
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
        {...(observation && bills.hoverProps(observation.seq))}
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
          <span className="truncate">{title}</span> <StepSign state={state} />
          {agentCost && <Chip tone="info">{agentCost}</Chip>}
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
          <span
            className={clsx('@container min-h-4 w-full truncate text-xs text-muted tabular-nums', agent && 'pr-16')}
          >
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
