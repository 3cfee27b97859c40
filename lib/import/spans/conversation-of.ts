import { groupBy } from '../../cost/sum'
import { textOf } from '../../trace/content'
import { type Agent, callsOf, type Conversation, type Entry, type Reply, type TraceCall } from '../conversation'
import { addRequest, addToHistory, type History } from '../history'
import { parsed, written } from '../json'
import { callOf } from '../messages'
import { pause } from '../pause'
import { requestOf } from './facts'
import type { Span } from './span'
import { type Step, stepsOf } from './steps'
import { endOf, nearest, type Node, startOf, treeOf } from './tree'

interface Thread extends History {
  reply?: Reply
  /** The latest reply's calls that no tool span has claimed, by id and by name. */
  unclaimed?: Map<string, TraceCall[]>
}

/** How many calls of one name, or tools running at once, are compared. */
const NEARBY = 50

/**
 * For each step, the span whose sub-agent it belongs to, or undefined on the main thread. That is the tool it ran
 * under, the tool that was running all through its agent, or else its agent if the main one goes on afterwards.
 */
function ownersOf(steps: Step[]): (Node | undefined)[] {
  const agentOf = (node: Node) => nearest(node, ({ kind }) => kind === 'agent')
  const lastCalls = new Map(steps.filter((step) => 'reply' in step).map(({ node }) => [agentOf(node), node]))
  const owners = new Map<Node | undefined, Node | undefined>()
  const tools: Node[] = []
  let lead: Node | undefined

  function ownerOf(node: Node): Node | undefined {
    const tool = nearest(node, ({ kind }) => kind === 'tool')
    const agent = agentOf(node)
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

const canonical = (args: string) => written(parsed(args) ?? args)

/** The call that a tool span ran. One that no reply shows is added, to the reply if that may have asked for it. */
function claimCall(thread: Thread, { ran }: Extract<Step, { ran: unknown }>): TraceCall {
  const waiting = (key: string) => {
    const calls = thread.unclaimed?.get(key) ?? []
    while (calls.at(-1)?.ran) calls.pop()
    return calls.slice(-NEARBY).filter((call) => !call.ran)
  }
  const named = waiting(`name ${ran.name}`)
  const args = named.length > 1 ? canonical(written(ran.args)) : ''
  const known =
    (ran.id ? waiting(`id ${ran.id}`).at(-1) : undefined) ??
    named.findLast((call) => args && canonical(call.rawArgs) === args) ??
    named.at(-1)
  if (known) return Object.assign(known, { ran })

  const call: TraceCall = {
    ...callOf(ran.id, ran.name, ran.args),
    ran,
    ...(ran.args === undefined && { damage: 'unrecorded' }),
  }
  const { reply } = thread
  if (reply?.lacks === 'content') reply.parts.push(call)
  else if (reply && reply.error === undefined && reply.parts.length < NEARBY && textOf(reply.parts).includes(ran.name))
    reply.parts.push(Object.assign(call, { inText: true }))
  else thread.entries.push({ role: 'model', lacks: 'call', agent: thread.agent, at: ran.startedAt, parts: [call] })
  return call
}

function notesOf(steps: Step[]): string[] {
  const bare = steps.filter((step) => ('reply' in step ? step.reply.lacks : !step.ran.content && !step.ran.failed))
  const isBare = bare.some((step) => 'reply' in step) || bare.length === steps.length
  const settings = new Set(isBare ? bare.flatMap(({ node }) => node.convention?.capture ?? []) : [])
  return [
    ...[...settings].map((setting) => `Some spans hold no prompts, replies or results. To record them, ${setting}.`),
    ...(steps.some((step) => 'reply' in step)
      ? []
      : ['The trace holds no model calls. To record them, instrument the model’s client library too.']),
  ]
}

/** All the spans of one trace, in any order and perhaps repeated. Undefined if none is a model call or a tool call. */
export async function conversationOf(spans: readonly Span[]): Promise<Conversation | undefined> {
  const steps = await stepsOf(await treeOf(spans))
  const [first] = steps
  if (!first) return undefined
  const entries: Entry[] = []
  const threads = new Map<Node | undefined, Thread>()
  const calls = new Map<Node, TraceCall>()
  const owners = ownersOf(steps)

  for (const [index, step] of steps.entries()) {
    await pause()
    const owner = owners[index]
    const agent: Agent | undefined = owner && { call: calls.get(owner) }
    const thread: Thread = threads.get(owner) ?? { entries, context: [], agent }
    threads.set(owner, thread)
    if ('ran' in step) {
      calls.set(step.node, claimCall(thread, step))
      // Some frameworks keep a model's span open while its tools run.
      const { reply } = thread
      if (reply?.at && step.ran.startedAt && (step.ran.at ?? Infinity) <= reply.at) reply.at = step.ran.startedAt
      continue
    }
    addRequest(thread, requestOf(step.spans), step.reply.startedAt)
    addToHistory(thread, step.reply)
    const asked = callsOf(step.reply).toReversed()
    thread.reply = step.reply
    thread.unclaimed = new Map([
      ...groupBy(asked, ({ id }) => `id ${id}`),
      ...groupBy(asked, ({ name }) => `name ${name}`),
    ])
  }
  const { traceId, service } = first.node.span
  return {
    key: `trace ${traceId}`,
    service: service.startsWith('unknown_service') ? '' : service,
    entries,
    notes: notesOf(steps),
  }
}
