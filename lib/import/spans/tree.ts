import { pause } from '../pause'
import type { SpanRecord } from '../assembler/span-record'
import type { SpanKind } from './conventions'
import { UnreadableError } from '../unreadable-error'

const MAX_NESTING = 1000

export interface Node {
  record: SpanRecord
  kind?: SpanKind
  parent?: Node
}

export const startOf = ({ record }: Node): number => record.start ?? 0
export const endOf = ({ record }: Node): number => record.end ?? record.start ?? 0

export function nearest(node: Node, test: (above: Node) => unknown): Node | undefined {
  let above = node.parent
  while (above && !test(above)) above = above.parent
  return above
}

/** One node for each span id, linked to its parent and in an order that does not depend on how the spans arrived. */
export async function treeOf(records: Iterable<SpanRecord>): Promise<Node[]> {
  const nodes = new Map<string, Node>()
  for (const record of records) {
    await pause()
    // A span that is sent while it runs is sent again when it ends.
    if ((record.end ?? 0) >= (nodes.get(record.id)?.record.end ?? 0))
      nodes.set(record.id, { record, kind: record.kind })
  }
  const sorted = [...nodes.values()].toSorted(
    (a, b) => startOf(a) - startOf(b) || endOf(a) - endOf(b) || (a.record.id < b.record.id ? -1 : 1),
  )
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
