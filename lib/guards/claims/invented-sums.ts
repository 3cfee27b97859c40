import { callId } from '../../trace/reply'
import type { ContextItem, Turn } from '../../trace/run'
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

function requestOf(items: ContextItem[], call: string) {
  const seq = Number.parseInt(call)
  const reply = items.findLast((item) => item.kind === 'model' && item.seq === seq)
  return reply?.kind === 'model' ? reply.parts.find((_, index) => callId(seq, index) === call) : undefined
}

/** A calculator only hands back what it was given, so a sum over figures that the model made up is no source. */
export function withoutInventedSums(all: Source[], { thread, started }: Turn): Source[] {
  const sums = thread.items.filter((item) => item.kind === 'observation' && item.name === CALCULATOR && !item.isError)
  let sources = all
  for (const sum of sums.slice(-MOST_CHECKED)) {
    const call = sum.kind === 'observation' ? requestOf(thread.items, sum.call) : undefined
    const earlier = sources.filter(({ seq }) => seq < sum.seq)
    if (call?.type === 'call' && !isFounded(call.rawArgs, earlier, started.seq))
      sources = sources.map((source) =>
        source.seq === sum.seq ? { seq: source.seq, tool: source.tool, text: '' } : source,
      )
  }
  return sources
}
