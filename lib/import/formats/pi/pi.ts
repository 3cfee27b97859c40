import { plural } from '../../../base/format'
import { isJsonObject, type Json, type JsonObject } from '../../../base/content'
import { readContent } from '../../messages/content'
import { type Conversation, dropping, type Entry } from '../../conversation'
import type { Format } from '../format'
import { type MaybeJson, objectOf, stringOf, timeOf } from '../../json'
import { pause } from '../../../base/pause'
import { type SessionNode, pathTo, sentOf, setupOfPath } from './context'
import { entriesOf, sideCallOf } from './entries'
import { agentLabels } from '../agent-labels'

const isHeader = (line: JsonObject) => line.type === 'session' && typeof line.id === 'string'

function newSession(header: JsonObject) {
  const entries: Entry[] = []
  /** By id, and by line number, as version 1 names them. */
  const nodes = new Map<MaybeJson, SessionNode>()
  /** The entries that stand for each line in the context. */
  const context = new Map<SessionNode, Entry[]>()
  const forkedAt = (header.parentSession ?? header.branchedFrom) ? timeOf(header.timestamp) : null
  let leaf: SessionNode | undefined
  let model = ''
  let count = 0
  let unbilled = 0

  /** Makes the context that of a path. What comes back into it was paid for when it was first said. */
  function moveTo(node: SessionNode, at: number | null): void {
    const sent = new Set(sentOf(pathTo(node)))
    const dropped = [...context.keys()].filter((each) => !sent.has(each))
    const changes = dropping(dropped.flatMap((each) => context.get(each) ?? []))
    for (const each of dropped) context.delete(each)
    if (changes.size > 0) entries.push({ role: 'edit', changes, at })
    for (const each of sent) {
      if (context.has(each) || each === node) continue
      const said = each.entries.filter((entry) => entry.role !== 'stop' && !(entry.role === 'model' && entry.error))
      const copies = said.map((entry) => ({ ...entry, copied: true, at }))
      context.set(each, copies)
      entries.push(...copies)
    }
  }

  function replaceContent({ targetId, replacement }: JsonObject, at: number | null): void {
    const target = nodes.get(targetId)
    const [entry] = (target && context.get(target)) ?? []
    const content = readContent(objectOf(replacement).content ?? replacement)
    if (entry && replacement) entries.push({ role: 'edit', changes: new Map([[entry, content]]), at })
  }

  function add(line: JsonObject): void {
    const at = timeOf(line.timestamp)
    // Version 1 has no tree, and a parent that is missing was on a line that is broken.
    const parent = line.parentId === null ? undefined : (nodes.get(line.parentId) ?? leaf)
    const firstKept = nodes.get(line.firstKeptEntryId ?? line.firstKeptEntryIndex)
    const node: SessionNode = { line, parent, firstKept, entries: entriesOf(line) }
    nodes.set(line.id ?? ++count, node)

    const side = sideCallOf(line, model)
    if (side) entries.push(side)
    else if (line.summary && !line.fromHook) unbilled++
    const moves = parent !== leaf || line.type === 'compaction' || line.type === 'context_edit'
    if (moves) moveTo(node, at)
    if (line.type === 'context_edit') replaceContent(line, at)
    const setup = (moves || objectOf(line.message).role === 'system') && setupOfPath(pathTo(node))
    if (setup) entries.push(setup)
    entries.push(...node.entries)
    context.set(node, node.entries)
    leaf = node

    for (const entry of [side, ...node.entries])
      if (entry?.role === 'model' && forkedAt && at && at < forkedAt) entry.inherited = true
    model = stringOf(line.modelId ?? objectOf(line.message).model) || model
  }

  const conversation = (): Conversation => ({
    key: stringOf(header.id) && `pi ${stringOf(header.id)}`,
    labels: agentLabels({ project: header.cwd }),
    entries,
    notes:
      unbilled > 0
        ? [
            `pi had the model write ${plural(unbilled, 'summary', 'summaries')} and kept no usage for that, so the bill leaves it out.`,
          ]
        : [],
  })
  return { add, conversation }
}

/** Every branch was paid for, so the lines are read in the file's order and the context follows the tree. */
async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  let session = newSession({})
  for await (const line of records) {
    await pause()
    if (!isJsonObject(line)) continue
    if (isHeader(line)) {
      yield session.conversation()
      session = newSession(line)
    } else if (line.type === 'message_end') {
      // `pi --mode json` prints events, of which this one holds each finished message.
      session.add({ ...line, type: 'message', timestamp: objectOf(line.message).timestamp ?? null })
    } else if (line.type === 'compaction_end' && line.result)
      session.add({ ...objectOf(line.result), type: 'compaction' })
    else if (line.timestamp) session.add(line)
  }
  yield session.conversation()
}

export const pi: Format = {
  id: 'pi',
  label: 'pi',
  detect({ type, message }) {
    const { role, stopReason, usage } = objectOf(message)
    const isReply = role === 'assistant' && (stopReason === 'toolUse' || 'cacheRead' in objectOf(usage))
    return (type === 'message' || type === 'message_end') && (isReply || role === 'toolResult')
  },
  read,
}
