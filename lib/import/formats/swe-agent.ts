import { type JsonObject, textOf } from '../../base/content'
import { NO_USAGE } from '../../trace/reply'
import { readContent } from '../messages/content'
import { callsOf, type Conversation, type Entry, type Reply } from '../conversation'
import { decoded, numberOf, objectOf, objectsOf, stringOf } from '../json'
import { callOf, readMessages } from '../messages/messages'
import { pause } from '../../base/pause'
import { eachRecord } from './format'

/** Gives a reply the call that it wrote as text. */
export function addTextCall({ parts }: Reply, name: string, command: string): void {
  parts.push({ ...callOf('', name, { command }), inText: true })
}

/** A file without `history` has only the steps, and not what the model was sent. */
const historyOf = ({ history, trajectory }: JsonObject): JsonObject[] =>
  Array.isArray(history) && history.length > 0
    ? objectsOf(history)
    : objectsOf(trajectory).flatMap(({ response = null, action = null, observation = null }): JsonObject[] => [
        { role: 'assistant', content: response, action },
        { role: 'user', content: observation },
      ])

async function readTrajectory(record: JsonObject): Promise<Conversation> {
  const entries: Entry[] = []
  for (const step of historyOf(record)) {
    await pause()
    for (const message of readMessages(step)) {
      const action = stringOf(step.action).trim()
      const before = entries.at(-1)
      message.copied = step.is_demo === true
      if (message.role === 'model' && action && callsOf(message).length === 0)
        addTextCall(message, /^\S+/.exec(action)?.[0] ?? '', action)
      const answers = message.role === 'user' && before?.role === 'model' && before.copied === message.copied
      entries.push(answers ? { ...message, role: 'tool', id: '', name: '' } : message)
    }
  }

  // The history ends before the last action's output, which the steps still have.
  const last = entries.at(-1)
  const lastStep = objectOf(objectsOf(record.trajectory).at(-1))
  if (last?.role === 'model' && lastStep.observation != null && textOf(last.parts) === lastStep.response)
    entries.push({ role: 'tool', id: '', name: '', content: readContent(lastStep.observation) })

  const { model_stats: given, exit_status: exit } = objectOf(record.info)
  if (stringOf(exit).includes('exit_cost')) entries.push({ role: 'stop', reason: 'cost-cap' })
  const stats = objectOf(given)
  const usage = { ...NO_USAGE, inputTokens: numberOf(stats.tokens_sent), outputTokens: numberOf(stats.tokens_received) }
  const replies = entries.filter(({ role, copied }) => role === 'model' && !copied).length
  const calls = numberOf(stats.api_calls)
  return {
    model: stringOf(objectOf(objectOf(objectOf(decoded(record.replay_config)).agent).model).name),
    entries,
    total: usage.inputTokens ? { usage, costUsd: numberOf(stats.instance_cost) } : undefined,
    notes: calls && calls !== replies ? [`The file counts ${calls} model calls, but holds ${replies}.`] : [],
  }
}

export const sweAgent = eachRecord(
  {
    id: 'swe-agent',
    label: 'SWE-agent',
    detect: ({ trajectory, history, info }) =>
      Array.isArray(trajectory) && ('action' in objectOf(trajectory[0]) || (Array.isArray(history) && info != null)),
  },
  readTrajectory,
)
