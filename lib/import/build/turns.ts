import { preview } from '../../base/format'
import { type Content, textOf } from '../../base/content'
import type { EventOf } from '../../trace/events'
import type { Edit, Entry, TextMessage, SetupChange } from '../conversation'
import { emitReply } from './replies'
import { addResult, settleCalls } from './results'
import { importedCatalogOf } from './setup'
import { clean, countedContent, emit, type ThreadDraft } from './thread'

const MOST_REMEMBERED = 100

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make()
  if (known.size >= MOST_REMEMBERED && !known.has(key)) known.clear()
  known.set(key, value)
  return value
}

function changeSetup(thread: ThreadDraft, { system, tools }: Pick<SetupChange, 'system' | 'tools'>): void {
  const { draft, wanted } = thread
  if (system !== undefined && system !== wanted.system.text) {
    const { value, removed } = remembered(draft.systems, system, () => {
      const text = countedContent(draft, [{ type: 'text', text: system }])
      return { value: { text: textOf(text.content), tokens: text.tokens }, removed: text.removed }
    })
    wanted.system = value
    thread.removed = thread.removed.concat(removed)
  }
  if (tools === undefined) return
  const catalog = remembered(draft.catalogs, JSON.stringify(tools), () => clean(draft, importedCatalogOf(tools)))
  if (catalog.value === wanted.catalog || catalog.value.length + wanted.catalog.length === 0) return
  wanted.catalog = catalog.value
  thread.removed = thread.removed.concat(catalog.removed)
}

/** A reply's observations leave the context with it. */
function editContext(thread: ThreadDraft, { changes, at }: Edit): void {
  const changeOf = (entry: Entry): Content | null | undefined => (changes === 'drop all' ? null : changes.get(entry))
  const dropped = new Set(thread.items.flatMap(({ seq, entry }) => (changeOf(entry) === null ? String(seq) : [])))
  const isDropped = (call = '') => dropped.has(call.split('.')[0] ?? '')
  settleCalls(thread, ({ id }) => isDropped(id))

  const edits: EventOf<'context-edited'>['edits'] = []
  let lost: string[] = []
  thread.items = thread.items.flatMap((item) => {
    const content = isDropped(item.call) ? null : changeOf(item.entry)
    if (content === undefined) return item
    const { removed, ...to } = countedContent(thread.draft, content ?? [])
    lost = lost.concat(removed)
    edits.push({ item: item.seq, to: content && to })
    return content ? { ...item, tokens: to.tokens } : []
  })
  thread.sizes.clear()
  if (thread.items.length === 0) thread.state = 'idle'
  if (edits.length > 0) emit(thread, { type: 'context-edited', edits }, at, lost)
}

export function endTurn(thread: ThreadDraft): void {
  settleCalls(thread)
  const { ending } = thread
  if (ending)
    emit(
      thread,
      { type: 'turn-stopped', reason: ending.reason, ...(ending.message && { message: ending.message }) },
      ending.at,
    )
  thread.ending = undefined
}

/** `before` entered the context ahead of the message, which is absent where the trace does not hold it. */
function startTurn(thread: ThreadDraft, said: TextMessage | undefined, before: Entry[] = []): void {
  endTurn(thread)
  const { removed, ...message } = countedContent(thread.draft, said?.content ?? [])
  const { seq } = emit(
    thread,
    {
      type: 'turn-started',
      ...message,
      ...(!said && { unrecorded: true as const }),
      ...(said?.continues && { continues: true as const }),
    },
    said?.at,
    removed,
  )
  thread.state = 'busy'
  for (const entry of before) addToTurn(thread, entry)
  emit(thread, { type: 'context-packed', memories: null }, said?.at)
  thread.items.push({ kind: 'user', seq, tokens: message.tokens, entry: said ?? { role: 'user', content: [] } })
}

/** Starts a thread's first turn from what was held back for it: its last user message stands for the turn's. */
export function openThread(thread: ThreadDraft): void {
  if (thread.state !== 'new') return
  const { held } = thread
  const start = held.findIndex(({ role }) => role !== 'system')
  const prompts = thread.wanted.system.text ? [] : held.splice(0, start < 0 ? held.length : start)
  const system = prompts.map((said) => (said.role === 'system' ? textOf(said.content) : '')).join('\n\n')
  if (system) changeSetup(thread, { system })

  const place = held.findLastIndex(({ role }) => role === 'user')
  const said = held[place]
  startTurn(thread, said?.role === 'user' ? said : undefined, held.slice(0, Math.max(place, 0)))
  for (const entry of held.slice(place + 1)) addToTurn(thread, entry)
  thread.held = []
}

function addToTurn(thread: ThreadDraft, entry: Entry): void {
  if (entry.role === 'model') emitReply(thread, entry)
  else if (entry.role === 'edit') editContext(thread, entry)
  else if (entry.role === 'tool') {
    addResult(thread, entry)
    if (!entry.copied && thread.ending?.reason === 'answered')
      Object.assign(thread, { ending: undefined, state: 'busy' })
  } else if (entry.role === 'user' || entry.role === 'system') {
    const { removed, ...message } = countedContent(thread.draft, entry.content)
    const kind = entry.role === 'user' ? 'user' : 'note'
    const { seq } = emit(thread, { type: 'context-added', as: { kind }, ...message }, entry.at, removed)
    thread.items.push({ kind, seq, tokens: message.tokens, entry })
  }
}

/** A sub-agent has one turn. The main thread starts another at each message that a person sends while it is idle. */
export function addEntry(thread: ThreadDraft, entry: Entry): void {
  if (entry.role === 'setup') return changeSetup(thread, entry)
  const isTyped = entry.role === 'user' && !entry.injected && !entry.copied
  const isCall = entry.role === 'model' && !entry.copied
  if (isCall || entry.role === 'stop') openThread(thread)

  if (thread.state === 'new') {
    thread.held.push(entry)
    if (isTyped) openThread(thread)
  } else if (entry.role === 'stop') {
    thread.ending = { ...entry, message: entry.message && preview(clean(thread.draft, entry.message).value, 300) }
    thread.state = 'idle'
  } else if (isTyped && thread.state === 'idle' && thread.name === undefined) startTurn(thread, entry)
  else {
    if (isCall || isTyped) settleCalls(thread)
    addToTurn(thread, entry)
  }
}
