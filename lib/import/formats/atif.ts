import { plural } from '../../base/format'
import { isJsonObject, type JsonObject } from '../../base/content'
import { NO_USAGE, type Usage } from '../../trace/reply'
import { readContent } from '../messages/content'
import { type Agent, callsOf, type Conversation, type Entry, type Reply } from '../conversation'
import { type MaybeJson, numberOf, objectOf, objectsOf, stringOf, timeOf, written } from '../json'
import { readMessages } from '../messages/messages'
import { pause } from '../../base/pause'
import { eachRecord } from './format'
import { agentLabels } from './agent-labels'

/** Zeros mean that the producer withheld its counts. */
function usageOf(input: MaybeJson, output: MaybeJson, cached: MaybeJson, extra: JsonObject = {}): Usage | null {
  const prompt = numberOf(input)
  const outputTokens = numberOf(output)
  const cacheReadTokens = numberOf(cached)
  if (!prompt && !outputTokens) return null
  const cacheWriteTokens = numberOf(extra.cache_creation_input_tokens)
  const cache = (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0)
  // Some producers pass on Anthropic's figure, which leaves the cache out.
  const inputTokens = prompt !== null && prompt < cache ? prompt + cache : prompt
  return {
    ...NO_USAGE,
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens: numberOf(extra.reasoning_tokens),
  }
}

function replyOf(step: JsonObject, model: string): Reply {
  const [said] = readMessages({ ...step, role: 'assistant', content: step.message ?? null })
  const metrics = objectOf(step.metrics)
  return {
    role: 'model',
    parts: said?.role === 'model' ? said.parts : [],
    model: stringOf(step.model_name) || model,
    usage: usageOf(metrics.prompt_tokens, metrics.completion_tokens, metrics.cached_tokens, objectOf(metrics.extra)),
    costUsd: numberOf(metrics.cost_usd),
  }
}

/** Adds a trajectory's entries, and returns how many sub-agents it names without holding them. */
async function addSteps(trajectory: JsonObject, entries: Entry[], agent?: Agent): Promise<number> {
  const { tool_definitions: tools, model_name: model } = objectOf(trajectory.agent)
  const embedded = new Map(
    objectsOf(trajectory.subagent_trajectories).map((inner, index) => [inner.trajectory_id ?? index, inner]),
  )
  let elsewhere = 0
  entries.push({ role: 'setup', agent, tools: tools ?? undefined })
  for (const step of objectsOf(trajectory.steps)) {
    await pause()
    const placed = { agent, at: timeOf(step.timestamp), copied: step.is_copied_context === true }
    const reply = step.source === 'agent' ? replyOf(step, stringOf(model)) : undefined
    if (objectOf(objectOf(step.extra).context_management).boundary === 'replace')
      entries.push({ role: 'edit', ...placed, changes: 'drop all' })
    if (reply && step.llm_call_count === 0)
      entries.push({ ...reply, ...placed, parts: callsOf(reply), unrecorded: 'call' })
    else
      entries.push({
        ...(reply ?? { role: step.source === 'user' ? 'user' : 'system', content: readContent(step.message) }),
        ...placed,
      })

    const calls = new Map(reply && callsOf(reply).map((call) => [call.id, call]))
    for (const result of objectsOf(objectOf(step.observation).results)) {
      const id = written(result.source_call_id)
      for (const { trajectory_id: name = null } of objectsOf(result.subagent_trajectory_ref)) {
        const inner = embedded.get(name ?? '')
        elsewhere += inner ? await addSteps(inner, entries, { call: calls.get(id) }) : 1
        embedded.delete(name ?? '')
        calls.delete(id)
      }
      if (result.content == null && !id) continue
      const content = result.content == null ? undefined : readContent(result.content)
      const flag = objectOf(result.extra).is_error
      if (reply || !content)
        entries.push({
          role: 'tool',
          ...placed,
          at: null,
          id,
          name: '',
          content,
          failed: typeof flag === 'boolean' ? flag : undefined,
        })
      else entries.push({ role: 'system', ...placed, content })
    }
  }
  for (const inner of embedded.values()) elsewhere += await addSteps(inner, entries, {})
  return elsewhere
}

async function readTrajectory(trajectory: JsonObject): Promise<Conversation> {
  const entries: Entry[] = []
  const elsewhere = await addSteps(trajectory, entries)
  const totals = objectOf(trajectory.final_metrics)
  const usage = usageOf(totals.total_prompt_tokens, totals.total_completion_tokens, totals.total_cached_tokens)
  return {
    // The files of one session share its id.
    salt: written([trajectory.session_id ?? null, trajectory.trajectory_id ?? null]),
    service: stringOf(objectOf(trajectory.agent).name),
    labels: agentLabels({ version: objectOf(trajectory.agent).version }),
    entries,
    total: usage ? { usage, costUsd: numberOf(totals.total_cost_usd) } : undefined,
    notes:
      elsewhere > 0
        ? [`${plural(elsewhere, 'sub-agent is', 'sub-agents are')} in other files, and not counted here.`]
        : [],
  }
}

export const atif = eachRecord(
  {
    id: 'atif',
    label: 'ATIF',
    detect: ({ schema_version: version, agent, steps }) =>
      Array.isArray(steps) &&
      (stringOf(version).startsWith('ATIF') || (isJsonObject(agent) && 'source' in objectOf(steps[0]))),
  },
  readTrajectory,
)
