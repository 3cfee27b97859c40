import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { callsOf, type Conversation } from '../conversation'
import type { Format } from './format'
import { numberOf, objectOf, stringOf, timeOf } from '../json'
import { addItem, compact, rollBack } from './codex/items'
import { isOwnLine, isReplayedHeader, type Rollout, startRollout } from './codex/rollout'
import { addCount, addRecord, closeUsage } from './codex/usage'

const isHeader = (line: JsonObject) =>
  line.type === 'session_meta' ||
  (line.type === undefined && typeof line.id === 'string' && 'timestamp' in line && 'instructions' in line)

/** Most events mirror the items. These say what the items do not. */
function addEvent(rollout: Rollout, event: JsonObject, at: number | null): void {
  if (event.type === 'token_count') return addCount(rollout, objectOf(event.info))
  if (event.type === 'thread_rolled_back') return rollBack(rollout, event, at)
  if (event.thread_settings) rollout.threadTier = stringOf(objectOf(event.thread_settings).service_tier) || undefined
  if (rollout.replaying) return
  if (event.type === 'turn_aborted') {
    const last = rollout.entries.findLast(({ role }) => role === 'model' || role === 'stop')
    // A reply that was still being written is never given its usage.
    if (last?.role === 'model' && !last.usage && !last.copied && callsOf(last).length === 0)
      last.error = 'The turn was aborted.'
    rollout.entries.push({ role: 'stop', at, reason: 'cancelled' })
  }
  const item = objectOf(event.item ?? event)
  if (item.exit_code != null && numberOf(item.exit_code) !== 0) rollout.commandFailed = true
  const child = stringOf(item.kind === 'started' ? item.agent_thread_id : item.new_thread_id)
  if (child) rollout.session?.spawns.push([child, stringOf(item.call_id ?? item.event_id ?? item.id)])
}

function addLine(rollout: Rollout, line: JsonObject): void {
  const payload = objectOf(line.payload)
  const at = timeOf(line.timestamp)
  if (rollout.replaying && isOwnLine(rollout, line)) Object.assign(rollout, { replaying: false, open: undefined })

  if (line.type === 'turn_context') {
    rollout.model = stringOf(payload.model) || rollout.model
    rollout.turnTier = stringOf(payload.service_tier) || undefined
  } else if (line.type === 'compacted') compact(rollout, payload, at)
  else if (line.type === 'token_usage_record') addRecord(rollout, payload, at)
  else if (line.type === 'event_msg') addEvent(rollout, payload, at)
  else if (line.type === 'response_item' || (line.type && !line.payload))
    addItem(rollout, objectOf(line.payload ?? line), at)
}

function closed(rollout: Rollout): Conversation {
  closeUsage(rollout)
  const { key, entries, notes, session, labels } = rollout
  return { key, entries, notes, session, labels }
}

async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  let rollout = startRollout({})
  for await (const line of records) {
    if (!isJsonObject(line)) continue
    const next = isHeader(line) && startRollout(line)
    if (!next) addLine(rollout, line)
    else if (next.key === rollout.key) continue
    else if (isReplayedHeader(rollout, next)) rollout.replaying = true
    else {
      yield closed(rollout)
      rollout = next
    }
  }
  yield closed(rollout)
}

export const codex: Format = {
  id: 'codex',
  label: 'Codex',
  detect: (line) =>
    isHeader(line) || line.record_type === 'state' || (line.type === 'response_item' && isJsonObject(line.payload)),
  read,
}
