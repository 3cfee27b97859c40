import { callsOf, type Reply } from '../conversation'
import { pause } from '../pause'
import { ranOf, replyOf, usageOf } from './facts'
import type { Span } from './span'
import { endOf, nearest, type Node, startOf } from './tree'

/** One model call or one tool call, with all the spans that record it, the innermost first. */
export type Step = { node: Node; spans: Span[] } & ({ reply: Reply } | { ran: ReturnType<typeof ranOf> })

/**
 * The span of the same call that this one lies in. A model span under a tool is another call, and so is one under an
 * agent, unless the outer span has no usage to show for a call of its own.
 */
function wrapperOf(node: Node): Node | undefined {
  const above = nearest(node, ({ kind }) => kind && kind !== 'other')
  if (above?.kind === node.kind) return above
  const outer = node.kind === 'model' ? nearest(node, ({ kind }) => kind === 'model' || kind === 'tool') : undefined
  return outer?.kind === 'model' && !usageOf([outer.span]) ? outer : undefined
}

/** Two instrumentations may each record a call without either span being the other's parent. */
function isTwin(a: Node, b: Node): boolean {
  if (a.span.name === b.span.name || startOf(b) >= endOf(a) || endOf(b) > endOf(a) + 1) return false
  const [first, second] = [usageOf([a.span]), usageOf([b.span])]
  return first !== null && first.inputTokens === second?.inputTokens && first.outputTokens === second.outputTokens
}

/** Only innermost model spans are calls. A wrapper adds what it knows, unless it wraps several. */
async function modelSteps(nodes: Node[]) {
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
  const uses = new Map<Node, number>()
  for (const { chain } of chains) for (const node of chain) uses.set(node, (uses.get(node) ?? 0) + 1)

  const steps: (Step & { reply: Reply })[] = []
  for (const { node, chain } of chains) {
    await pause()
    const spans = chain.filter((each) => uses.get(each) === 1).map(({ span }) => span)
    const last = steps.at(-1)
    if (last && isTwin(last.node, node)) last.reply = replyOf((last.spans = [...last.spans, ...spans]))
    else steps.push({ node, spans, reply: replyOf(spans) })
  }
  return steps
}

/** In the order they started. */
export async function stepsOf(nodes: Node[]): Promise<Step[]> {
  const models = await modelSteps(nodes)
  const asked = new Set(models.flatMap(({ reply }) => callsOf(reply).map(({ name }) => name)))
  // Langfuse's older SDKs give a tool a plain span, which only its name gives away.
  for (const node of nodes)
    if (node.kind === 'other' && 'langfuse.observation.type' in node.span.attributes && asked.has(node.span.name))
      node.kind = 'tool'

  const steps = new Map<Node, Step>(models.map((step) => [step.node, step]))
  for (const node of nodes) {
    await pause()
    if (node.kind !== 'tool') continue
    const [ran, wrapper] = [ranOf([node.span]), wrapperOf(node)]
    if (wrapper && ranOf([wrapper.span]).name === ran.name) node.kind = 'other'
    else steps.set(node, { node, spans: [node.span], ran })
  }
  return nodes.flatMap((node) => steps.get(node) ?? [])
}
