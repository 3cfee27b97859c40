import { pause } from '../pause'
import { type Convention, CONVENTIONS, type SpanKind } from './conventions'
import type { Span } from './span'
import { UnreadableError } from '../unreadable-error'

const MAX_NESTING = 1000

export interface Node {
  span: Span
  kind?: SpanKind
  convention?: Convention
  parent?: Node
}

function nodeOf(span: Span): Node {
  for (const convention of CONVENTIONS) {
    const kind = convention.kindOf(span.attributes, span.name)
    if (kind) return { span, kind, convention }
  }
  return { span }
}

export const startOf = ({ span }: Node): number => span.start ?? 0
export const endOf = ({ span }: Node): number => span.end ?? span.start ?? 0

export function nearest(node: Node, test: (above: Node) => unknown): Node | undefined {
  let above = node.parent
  while (above && !test(above)) above = above.parent
  return above
}

/** One node for each span id, linked to its parent and in an order that does not depend on how the spans arrived. */
export async function treeOf(spans: readonly Span[]): Promise<Node[]> {
  const nodes = new Map<string, Node>()
  for (const span of spans) {
    await pause()
    // A span that is sent while it runs is sent again when it ends.
    if ((span.end ?? 0) >= (nodes.get(span.id)?.span.end ?? 0)) nodes.set(span.id, nodeOf(span))
  }
  const sorted = [...nodes.values()].toSorted(
    (a, b) => startOf(a) - startOf(b) || endOf(a) - endOf(b) || (a.span.id < b.span.id ? -1 : 1),
  )
  for (const node of sorted) {
    const parent = nodes.get(node.span.parentId)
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

/** A span that follows no convention, such as an HTTP request's, matters only as a link between others. */
export const slimmed = (span: Span): Span => (nodeOf(span).kind ? span : { ...span, attributes: {} })
