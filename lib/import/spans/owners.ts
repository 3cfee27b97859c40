import type { SpanStep } from './steps'
import { spanEndOf, nearest, type SpanNode, startOf } from './tree'

/** How many tools running at once are compared. */
const NEARBY = 50

/**
 * For each step, the span whose sub-agent it belongs to, or undefined on the main thread. That is the tool it ran
 * under, the tool that was running all through its agent, or else its agent if the main one goes on afterwards.
 */
export function ownersOf(steps: SpanStep[]): (SpanNode | undefined)[] {
  const agentOf = (node: SpanNode) => nearest(node, ({ kind }) => kind === 'agent')
  const lastCalls = new Map(steps.filter((step) => 'exchange' in step).map(({ node }) => [agentOf(node), node]))
  const owners = new Map<SpanNode | undefined, SpanNode | undefined>()
  const tools: SpanNode[] = []
  let lead: SpanNode | undefined

  function ownerOf(node: SpanNode): SpanNode | undefined {
    const tool = nearest(node, ({ kind }) => kind === 'tool')
    const agent = agentOf(node)
    if (node.record.isAside) return node
    if (tool || !agent) return tool
    if (!owners.has(agent)) {
      const around = tools
        .slice(-NEARBY)
        .findLast(
          (each) =>
            startOf(each) <= startOf(agent) &&
            spanEndOf(each) + 1 >= spanEndOf(agent) &&
            spanEndOf(each) > startOf(agent),
        )
      const later = lead && lastCalls.get(lead)
      const owner = around ?? (later && startOf(later) > startOf(node) ? agent : undefined)
      owners.set(agent, owner)
      if (!owner) lead = agent
    }
    return owners.get(agent)
  }

  return steps.map((step) => {
    const owner = ownerOf(step.node)
    if ('ran' in step) tools.push(step.node)
    return owner
  })
}
