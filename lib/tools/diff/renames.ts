import { propertiesOf } from '../catalog'
import type { SnapshotTool } from './snapshot'

const LEAST_LIKENESS = 0.5
const MOST_PAIRS = 250_000

function wordsOf({ name, description, inputSchema }: SnapshotTool): Set<string> {
  const names = [name, ...Object.keys(propertiesOf(inputSchema))].join(' ').replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
  return new Set(`${names} ${description}`.toLowerCase().match(/[\p{L}\p{N}]+/gu))
}

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length
  return shared / (a.size + b.size - shared)
}

/** Old name → new tool. A tool that is gone and a new one are a rename if they share a description, or most of their words. */
export function renamesOf(before: SnapshotTool[], after: SnapshotTool[]): Map<string, SnapshotTool> {
  const onlyIn = (tools: SnapshotTool[], others: SnapshotTool[]) => {
    const names = new Set(others.map(({ name }) => name))
    return tools.filter(({ name }) => !names.has(name)).map((tool) => ({ tool, words: wordsOf(tool) }))
  }
  const gone = onlyIn(before, after)
  const added = onlyIn(after, before)
  const renames = new Map<string, SnapshotTool>()
  if (gone.length * added.length > MOST_PAIRS) return renames
  const pairs = gone.flatMap(({ tool: old, words }) =>
    added.flatMap(({ tool: now, words: others }) => {
      const score = likeness(words, others) + Number(old.description !== '' && old.description === now.description)
      return score >= LEAST_LIKENESS ? { old, now, score } : []
    }),
  )
  const taken = new Set<SnapshotTool>()
  for (const { old, now } of pairs.toSorted((a, b) => b.score - a.score)) {
    if (renames.has(old.name) || taken.has(now)) continue
    renames.set(old.name, now)
    taken.add(now)
  }
  return renames
}
