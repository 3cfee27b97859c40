import type { Step } from './steps'
import { endOf, nearest, type Node, startOf } from './tree'

/** How many tools running at once are compared. */
const NEARBY = 50

/**
 * For each step, the span whose sub-agent it belongs to, or undefined on the main thread. That is the tool it ran
 * under, the tool that was running all through its agent, or else its agent if the main one goes on afterwards.
 */
export function ownersOf(steps: Step[]): (Node | undefined)[] {
  const agentOf = (node: Node) => nearest(node, ({ kind }) => kind === 'agent')
  const lastCalls = new Map(steps.filter((step) => 'exchange' in step).map(({ node }) => [agentOf(node), node]))
  const owners = new Map<Node | undefined, Node | undefined>()
  const tools: Node[] = []
  let lead: Node | undefined

  function ownerOf(node: Node): Node | undefined {
    const tool = nearest(node, ({ kind }) => kind === 'tool')
    const agent = agentOf(node)
    if (node.record.isAside) return node
    if (tool || !agent) return tool
    if (!owners.has(agent)) {
      const around = tools
        .slice(-NEARBY)
        .findLast(
          (each) => startOf(each) <= startOf(agent) && endOf(each) + 1 >= endOf(agent) && endOf(each) > startOf(agent),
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
