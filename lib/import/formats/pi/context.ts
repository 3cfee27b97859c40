import type { JsonObject } from '../../../base/content'
import type { Entry, SetupChange } from '../../conversation'
import { type MaybeJson, objectOf, objectsOf, stringOf } from '../../json'
import { systemTextOf } from '../../messages/messages'

/** A line of a session, which is a tree: a person can go back to any line and go on from there. */
export interface SessionNode {
  line: JsonObject
  parent?: SessionNode
  entries: Entry[]
  /** Of a compaction: the oldest line that it leaves in the context. */
  firstKept?: SessionNode
}

export function pathTo(leaf: SessionNode | undefined): SessionNode[] {
  const path: SessionNode[] = []
  for (let node = leaf; node; node = node.parent) path.push(node)
  return path.toReversed()
}

/** The lines of a path that the model is sent. */
export function sentOf(path: SessionNode[]): SessionNode[] {
  const place = path.findLastIndex(({ line }) => line.type === 'compaction')
  const kept = path.findIndex((node) => node === path[place]?.firstKept)
  const start = kept < 0 ? Math.max(place, 0) : kept
  const edits = new Map(
    path.filter(({ line }) => line.type === 'context_edit').map(({ line }) => [line.targetId, line]),
  )
  return path
    .slice(start)
    .filter(({ line }, index) => line.type !== 'compaction' || start + index === place)
    .filter(({ line }) => edits.get(line.id)?.replacement !== null)
}

/** Each system message patches the prompt's sections and the tools, and a compaction restates them all. */
export function setupOfPath(path: SessionNode[]): SetupChange | undefined {
  const place = path.findLastIndex(({ line }) => line.systemMessage)
  const messages = path
    .slice(Math.max(place, 0))
    .map(({ line }) => objectOf(line.systemMessage ?? line.message))
    .filter(({ role }) => role === 'system')
  if (messages.length === 0) return undefined
  const sections = new Map(messages.flatMap((message) => Object.entries(objectOf(message.sections))))
  const tools = new Map<MaybeJson, JsonObject>()
  for (const { toolsAdded, toolsRemoved } of messages) {
    for (const { name } of objectsOf(toolsRemoved)) tools.delete(name)
    for (const tool of objectsOf(toolsAdded)) tools.set(tool.name, tool)
  }
  const texts = [...messages.map(({ content }) => systemTextOf(content)), ...[...sections.values()].map(stringOf)]
  return { role: 'setup', system: texts.filter(Boolean).join('\n\n'), tools: [...tools.values()] }
}
