import { pause } from '../../base/pause'
import { type SpanRecord, supersedes } from '../assembler/span-record'
import type { SpanKind } from './conventions'
import { UnreadableError } from '../unreadable-error'

const MAX_NESTING = 1000

export interface SpanNode {
  record: SpanRecord
  kind?: SpanKind
  parent?: SpanNode
}

export const startOf = ({ record }: SpanNode): number => record.start ?? 0
export const spanEndOf = ({ record }: SpanNode): number => record.end ?? record.start ?? 0

export function nearest(node: SpanNode, test: (above: SpanNode) => unknown): SpanNode | undefined {
  let above = node.parent
  while (above && !test(above)) above = above.parent
  return above
}

const inOrder = (a: SpanRecord, b: SpanRecord) =>
  (a.start ?? 0) - (b.start ?? 0) || (a.end ?? a.start ?? 0) - (b.end ?? b.start ?? 0) || (a.id < b.id ? -1 : 1)

/** One record for each id, in an order that does not depend on how they arrived. */
export function latestOf(records: Iterable<SpanRecord>): SpanRecord[] {
  const latest = new Map<string, SpanRecord>()
  // A span that is sent while it runs is sent again when it ends.
  for (const record of records) if (supersedes(record, latest.get(record.id))) latest.set(record.id, record)
  return [...latest.values()].toSorted(inOrder)
}

/** A node for each record, linked to its parent and in the order they started. */
export async function treeOf(records: readonly SpanRecord[]): Promise<SpanNode[]> {
  const sorted = records.toSorted(inOrder).map((record): SpanNode => ({ record, kind: record.kind }))
  const nodes = new Map(sorted.map((node) => [node.record.id, node]))
  for (const node of sorted) {
    const parent = nodes.get(node.record.parentId)
    if (parent !== node) node.parent = parent
  }
  for (const node of sorted) {
    await pause()
    let depth = 0
    if (nearest(node, () => ++depth > MAX_NESTING))
      throw new UnreadableError(
        `the parents of its spans form a loop, or are nested over ${MAX_NESTING} deep. Export it again.`,
      )
  }
  return sorted
}
