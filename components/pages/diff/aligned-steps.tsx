import clsx from 'clsx'
import { useCallback, useState } from 'react'
import { describeStep } from '@/components/run/steps/describe-step'
import { LANES } from '@/components/run/steps/lanes'
import { StepSign } from '@/components/run/steps/step-sign'
import { useInSlices } from '@/components/ui/in-slices'
import { runAddress } from '@/components/state/run/address'
import type { Placed } from '@/components/state/run/layout'
import { Button } from '@/components/ui/button'
import { DiffView } from '@/components/ui/content/diff-view'
import { Link } from '@/components/ui/link'
import { Section } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import { carriageOf } from '@/lib/cost/bill-words'
import { align, type Pair, type Side, substanceOf } from './align'

const PAGE = 100
/** Equal steps that stay in view before the first divergence. */
const LEAD_IN = 8

function Cell({ side: { id, bill }, node }: { side: Side; node?: Placed }) {
  if (!node) return <span className="px-2.5 py-1 text-xs text-muted">no such step</span>
  const { step } = node
  const { title, line, foot, state } = describeStep(step)
  const sent = step.kind === 'observe' && foot && bill.observations.find(({ call }) => call === step.call)
  return (
    <Link
      href={runAddress(id, node.id)}
      style={{ marginLeft: node.line.depth * 12 }}
      className={clsx(
        'flex min-w-0 items-center gap-x-2 rounded-md border border-l-3 bg-surface px-2 py-1 hover:bg-raised',
        state === 'failed' ? 'border-l-bad' : LANES[node.lane].edge,
      )}
    >
      <span className="max-w-full shrink-0 truncate font-medium">{title}</span>
      <StepSign state={state} />
      <code className="truncate text-xs max-sm:hidden">{line}</code>
      <span className="ml-auto shrink-0 text-xs text-muted max-lg:hidden">
        {sent ? `≈ ${plural(carriageOf(sent).each, 'token')}` : foot}
      </span>
    </Link>
  )
}

function Row({ pair: { a, b, same }, sides, isFirst }: { pair: Pair; sides: [Side, Side]; isFirst: boolean }) {
  const [open, setOpen] = useState(isFirst)
  return (
    <li className={clsx('grid grid-cols-[1fr_2rem_1fr] items-center gap-y-1 rounded-lg p-0.5', !same && 'bg-guard/10')}>
      {isFirst && <p className="eyebrow col-span-3 px-2 pt-1 text-guard">First divergence</p>}
      <Cell side={sides[0]} node={a} />
      {same ? (
        <span role="img" aria-label="the same" className="text-center text-muted">
          =
        </span>
      ) : (
        <button
          type="button"
          aria-label="Show the difference"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="h-7 font-semibold text-guard"
        >
          ≠
        </button>
      )}
      <Cell side={sides[1]} node={b} />
      {open && (
        <div className="col-span-3 max-h-72 overflow-auto">
          <DiffView before={a ? substanceOf(a.step) : ''} after={b ? substanceOf(b.step) : ''} />
        </div>
      )}
    </li>
  )
}

interface AlignedProps {
  a: Side
  b: Side
  isFinished: boolean
}

export function AlignedSteps({ a, b, isFinished }: AlignedProps) {
  const { value: pairs } = useInSlices(useCallback(() => align(a.run, b.run), [a, b]))
  return pairs ? <Pairs {...{ a, b, isFinished, pairs }} /> : <p className="text-muted">Lining up the steps…</p>
}

function Pairs({ a, b, isFinished, pairs }: AlignedProps & { pairs: Pair[] }) {
  const first = pairs.findIndex((pair) => !pair.same)
  const [start, setStart] = useState(first > PAGE / 2 ? first - LEAD_IN : 0)
  const differing = pairs.filter((pair) => !pair.same).length
  const verdict =
    first === -1
      ? isFinished
        ? 'Every step is the same'
        : 'No step differs so far'
      : `They part at step ${formatCount(first + 1)}; ${plural(differing, 'step differs', 'steps differ')}`
  return (
    <Section title="Steps, side by side" aside={verdict}>
      {start > 0 && (
        <Button small onClick={() => setStart(Math.max(start - PAGE, 0))}>
          {plural(start, 'earlier step')}
        </Button>
      )}
      <ol aria-label="Aligned steps" className="space-y-0.5">
        {pairs.slice(start, start + PAGE).map((pair, index) => (
          <Row key={start + index} pair={pair} sides={[a, b]} isFirst={start + index === first} />
        ))}
      </ol>
      {pairs.length > start + PAGE && (
        <Button small onClick={() => setStart(start + PAGE)}>
          {plural(pairs.length - start - PAGE, 'later step')}
        </Button>
      )}
    </Section>
  )
}
