import type { Claim } from '../../trace/check'
import { textOf } from '../../base/content'
import type { ContextItem, Turn } from '../../trace/run'

export interface SourceFigures {
  /** The value of each amount, and the keys of each date, time and id. */
  keys: Set<string | number>
  /** The numbers that arithmetic may start from. */
  numbers: { value: number; percent: boolean }[]
}

/** Text that the model was given, as opposed to text that it wrote. */
export interface Source {
  seq: number
  text: string
  /** The tool that returned it, unless it is an error. */
  tool?: string
  /** Set by `figuresIn`. */
  figures?: SourceFigures
}

export interface TextRange {
  start: number
  end: number
}

export const rangeOfMatch = (match: RegExpExecArray): TextRange => ({
  start: match.index,
  end: match.index + match[0].length,
})

/** Events stay small: a claim found all over the context names only its latest sources. */
const MOST_SOURCES = 5

export function claimFrom(kind: Claim['kind'], { start, end }: TextRange, found: Iterable<number>): Claim {
  const sources = [...new Set(found)].toSorted((a, b) => a - b).slice(-MOST_SOURCES)
  return { kind, start, end, status: sources.length > 0 ? 'grounded' : 'ungrounded', sources }
}

function sourcesIn(item: ContextItem): Source[] {
  const { seq } = item
  if (item.kind === 'model')
    return item.parts.flatMap((part) =>
      part.type === 'hosted' && !part.isError ? [{ seq, text: JSON.stringify(part.result), tool: part.name }] : [],
    )
  return [
    { seq, text: textOf(item.content), tool: item.kind === 'observation' && !item.isError ? item.name : undefined },
  ]
}

/** Oldest first. */
export const sourcesOf = (turn: Turn): Source[] => [
  { seq: 0, text: turn.setup.system.text },
  ...turn.thread.items.flatMap(sourcesIn),
]
