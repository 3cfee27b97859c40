import { callId } from '../../trace/reply'
import type { Turn } from '../../trace/run'
import { figureClaims } from './figure-claims'
import type { Source } from './sources'

const CALCULATOR = 'calculate'
const MOST_CHECKED = 20

/** What a sum may use without having been told it. */
const isConstant = (value: number): boolean => value <= 12 || [24, 52, 60, 100, 365, 1000].includes(value)

function isFounded(expression: string, sources: Source[], since: number): boolean {
  const figures = (expression.match(/\d+(\.\d+)?/g) ?? []).map((figure) => ({
    value: Number(figure),
    traced: figureClaims(figure, sources, since).every(({ status }) => status !== 'ungrounded'),
  }))
  return (
    figures.every(({ value, traced }) => traced || isConstant(value)) &&
    figures.some(({ value, traced }) => traced && value > 1)
  )
}

/** A calculator only hands back what it was given, so a sum over figures that the model made up is no source. */
export function withoutInventedSums(all: Source[], { thread, started }: Turn): Source[] {
  const asked = new Map(
    thread.items.flatMap((item) =>
      item.kind === 'model' ? item.parts.map((part, index) => [callId(item.seq, index), part] as const) : [],
    ),
  )
  const sums = thread.items.filter((item) => item.kind === 'observation' && item.name === CALCULATOR && !item.isError)
  let sources = all
  for (const sum of sums.slice(-MOST_CHECKED)) {
    const call = sum.kind === 'observation' ? asked.get(sum.call) : undefined
    const earlier = sources.filter(({ seq }) => seq < sum.seq)
    if (call?.type === 'call' && !isFounded(call.rawArgs, earlier, started.seq))
      sources = sources.map((source) => (source.seq === sum.seq ? { ...source, text: '' } : source))
  }
  return sources
}
