import type { Exchange, SpanRecord } from '../assembler/span-record'
import { callsOf } from '../conversation'
import { pause } from '../../base/pause'
import { mergeExchanges } from './merge-exchanges'
import { nearest, spanEndOf, type SpanNode, startOf } from './tree'

/** One model call or one tool call, at the innermost span that records it. */
export type SpanStep = { node: SpanNode } & ({ exchange: Exchange } | { ran: NonNullable<SpanRecord['ran']> })

const usageOf = ({ record }: SpanNode) => record.exchange?.reply.usage

/**
 * The span of the same call that this one lies in. A model span under a tool is another call, and so is one under an
 * agent, unless the outer span has no usage to show for a call of its own.
 */
function wrapperOf(node: SpanNode): SpanNode | undefined {
  const above = nearest(node, ({ kind }) => kind && kind !== 'other')
  if (above?.kind === node.kind) return above
  const outer = node.kind === 'model' ? nearest(node, ({ kind }) => kind === 'model' || kind === 'tool') : undefined
  return outer?.kind === 'model' && !usageOf(outer) ? outer : undefined
}

/** Two instrumentations may each record a call without either span being the other's parent. */
function isTwin(a: SpanNode, b: SpanNode): boolean {
  if (a.record.name === b.record.name || startOf(b) >= spanEndOf(a) || spanEndOf(b) > spanEndOf(a) + 1) return false
  const first = usageOf(a)
  const second = usageOf(b)
  return Boolean(first && first.inputTokens === second?.inputTokens && first.outputTokens === second.outputTokens)
}

/** Only innermost model spans are calls. A wrapper adds what it knows, unless it wraps several. */
async function modelSteps(nodes: SpanNode[]) {
  const models = nodes.filter(({ kind }) => kind === 'model')
  const wrappers = new Map(models.map((node) => [node, wrapperOf(node)]))
  const wrapping = new Set(wrappers.values())
  const chains = models
    .filter((node) => !wrapping.has(node))
    .map((node) => {
      const chain = [node]
      for (let above = wrappers.get(node); above; above = wrappers.get(above)) chain.push(above)
      return { node, chain }
    })
  const uses = new Map<SpanNode, number>()
  for (const { chain } of chains) for (const node of chain) uses.set(node, (uses.get(node) ?? 0) + 1)

  const steps: { node: SpanNode; exchange: Exchange }[] = []
  for (const { node, chain } of chains) {
    await pause()
    const [inner, ...outer] = chain.flatMap((each) => (uses.get(each) === 1 && each.record.exchange) || [])
    if (!inner) continue
    const exchange = outer.reduce(mergeExchanges, inner)
    const last = steps.at(-1)
    if (last && isTwin(last.node, node)) last.exchange = mergeExchanges(last.exchange, exchange)
    else steps.push({ node, exchange })
  }
  return steps
}

/** In the order they started. */
export async function stepsOf(nodes: SpanNode[]): Promise<SpanStep[]> {
  const models = await modelSteps(nodes)
  const asked = new Set(models.flatMap(({ exchange }) => callsOf(exchange.reply).map(({ name }) => name)))
  // Langfuse's older SDKs give a tool a plain span, which only its name gives away.
  for (const node of nodes)
    if (node.kind === 'other' && node.record.ran && asked.has(node.record.name)) node.kind = 'tool'

  const steps = new Map<SpanNode, SpanStep>(models.map((step) => [step.node, step]))
  for (const node of nodes) {
    await pause()
    const { ran } = node.record
    if (node.kind !== 'tool' || !ran) continue
    const outer = wrapperOf(node)?.record.ran
    // A sub-agent may call the tool that started it.
    if (outer?.name === ran.name && (!outer.id || !ran.id || outer.id === ran.id)) node.kind = 'other'
    else steps.set(node, { node, ran })
  }
  return nodes.flatMap((node) => steps.get(node) ?? [])
}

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
