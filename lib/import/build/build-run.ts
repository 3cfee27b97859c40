import { onlyText } from '../../base/content'
import { FORMAT_VERSION, type EventOf, type Imported, type RunEvent } from '../../trace/events'
import { Scenario } from '../../scenario/scenario'
import type { Agent, Conversation, Entry } from '../conversation'
import { digestOf, idsOf } from '../identity'
import { pause } from '../../base/pause'
import { estimateUsage, priceAttempts } from './estimates'
import { addFingerprints } from './fingerprints'
import { startCall } from './results'
import {
  type BuiltCall,
  clean,
  modelNamed,
  type RunDraft,
  newThread,
  recordSetup,
  type Shared,
  type ThreadDraft,
} from './thread'
import { addEntry, endTurn, openThread } from './turns'
import { labelsFrom } from '../../trace/labels/labels'
import type { Annotations } from '../../trace/labels/labels-schema'

export interface ImportedRun {
  /** The same for the same conversation, also once it has grown. Letters, digits and an underscore. */
  id: string
  /** Changes whenever the events do. */
  revision: string
  /** The ids that this conversation had while it was too short to be told from others. This run replaces those. */
  formerIds: string[]
  /** Set when an earlier conversation in the file opens the same way: the id that both would have had. */
  sharedId?: string
  /** Its source names it, as by a session id. Otherwise its id comes from how it opens. */
  isNamed?: boolean
  /** Keys by which `Store.linked` finds it. */
  links?: string[]
  /** Of a run file. */
  annotations?: Annotations
  events: readonly RunEvent[]
}

const NO_CAPS = { iterations: 'none', tokens: 'none', costUsd: 'none', seconds: 'none' }
/** A set-up needs a scenario. Of an imported run's, only the name, system prompt and model come from the trace. */
const BLANK = Scenario.parse({ caps: NO_CAPS, observations: 'full' })

const UNDERSIZED =
  'The provider ran tools of its own. Their results are billed but cannot be sized from the trace, so the estimate is too low.'
const isUndersized = ({ ended }: BuiltCall) => !ended.usage && ended.parts.some(({ type }) => type === 'hosted')

function startOf(entries: Entry[]): number | null {
  let start = Infinity
  for (const entry of entries)
    start = Math.min(start, entry.at ?? Infinity, ('startedAt' in entry && entry.startedAt) || Infinity)
  return start === Infinity ? null : start
}

function unrecordedIn({ entries }: Conversation, { events, attempts, opening }: RunDraft, start: number | null) {
  const has = (key: 'system' | 'tools') =>
    entries.some((entry) => entry.role === 'setup' && !entry.agent && entry[key] !== undefined)
  const gaps: [Imported['unrecorded'][number], boolean][] = [
    ['system', !opening?.value.system.text && !has('system')],
    ['catalog', !has('tools')],
    ['content', events.some((event) => event.unrecorded)],
    ['model-calls', events.some(({ type }) => type === 'calls-found')],
    ['usage', attempts.every(({ ended }) => !ended.usage && !ended.share)],
    ['times', start === null],
  ]
  return gaps.flatMap(([name, isGap]) => (isGap ? name : []))
}

async function addEntries(
  { entries, model: usual = '' }: Conversation,
  draft: RunDraft,
  date: number,
): Promise<ThreadDraft> {
  const named = (name: string) => modelNamed(draft, name, date, /responses|codex/.test(draft.source))
  const firstNamed = entries.find((entry) => entry.role === 'model' && entry.model && !entry.agent)
  const main = newThread(draft, named((firstNamed?.role === 'model' && firstNamed.model) || usual))
  const threads = new Map<Agent, ThreadDraft>()
  const lastEntries = new Map<Agent, Entry>()
  for (const entry of entries) if (entry.agent) lastEntries.set(entry.agent, entry)

  function threadOf(agent: Agent): ThreadDraft {
    const asked = agent.call && draft.calls.get(agent.call)
    if (asked) startCall(asked.thread, asked.call)
    openThread(main)
    const thread = newThread(draft, named(''), asked?.call.id ?? `agent-${threads.size + 1}`)
    threads.set(agent, thread)
    return thread
  }

  for (const entry of entries) {
    await pause()
    const thread = entry.agent ? (threads.get(entry.agent) ?? threadOf(entry.agent)) : main
    if (entry.role === 'model' && entry.model && !entry.copied) thread.wanted.model = named(entry.model)
    addEntry(thread, entry)
    if (entry.agent && lastEntries.get(entry.agent) === entry) closeThread(thread)
  }
  closeThread(main)
  return main
}

function closeThread(thread: ThreadDraft): void {
  openThread(thread)
  if (!thread.recorded) recordSetup(thread)
  endTurn(thread)
}

export async function revisionOf(events: readonly RunEvent[]): Promise<string> {
  let revision = ''
  for (let start = 0; start < events.length; start += 100) {
    await pause()
    revision = digestOf(revision + JSON.stringify(events.slice(start, start + 100)))
  }
  return revision
}

/** A result that was observed unchanged is left out of the revision's hash, since the next event holds its digest. */
function withoutShownText(event: RunEvent, next: RunEvent | undefined): RunEvent {
  const isShown = event.type === 'call-ended' && next?.type === 'call-observed' && !next.content
  return isShown && onlyText(event.result) ? { ...event, result: [] } : event
}

export const revisionOfImport = (events: readonly RunEvent[]): Promise<string> =>
  revisionOf(events.map((event, seq) => withoutShownText(event, events[seq + 1])))

/** A run's first event, with what its main thread was first sent. `lost` are the secrets that `imported` held. */
export function runStartedOf(
  main: ThreadDraft,
  at: number | null,
  imported: Imported,
  lost: string[] = [],
): EventOf<'run-started'> {
  const { source, opening = { value: main.wanted, removed: [] } } = main.draft
  const { system, catalog, model } = opening.value
  const scenario = { ...BLANK, name: imported.service || source, system: system.text, model: model.choice }
  const removed = [...opening.removed, ...lost]
  return {
    type: 'run-started',
    seq: 0,
    at,
    version: FORMAT_VERSION,
    source,
    setup: { scenario, system, catalog, allowlist: catalog.map(({ name }) => name), model, cheaper: null },
    imported,
    ...(removed.length > 0 && { removed }),
  }
}

/** Turns any imported conversation into events. They always fold, hold no secret, and invent no guard, time or usage. */
export async function buildRun(conversation: Conversation, shared: Shared): Promise<ImportedRun> {
  const start = startOf(conversation.entries)
  const draft: RunDraft = {
    events: [{ type: 'turn-resumed', seq: 0, at: null }],
    calls: new Map(),
    attempts: [],
    isRedacted: conversation.assembled ?? false,
    ...shared,
  }
  const main = await addEntries(conversation, draft, start ?? Date.now())
  const { events, attempts } = draft
  estimateUsage(attempts, conversation.total)
  priceAttempts(attempts, start ?? Date.now())
  addFingerprints(attempts, conversation)

  const {
    value: { service, notes, given },
    removed,
  } = clean(draft, {
    service: conversation.service,
    given: conversation.labels ?? {},
    notes: [...(conversation.notes ?? []), ...(attempts.some(isUndersized) ? [UNDERSIZED] : [])],
  })
  const labels = labelsFrom(Object.entries(given))
  const unrecorded = unrecordedIn(conversation, draft, start)
  events[0] = runStartedOf(
    main,
    start,
    { ...(service && { service }), ...(labels && { labels }), unrecorded, notes },
    removed,
  )

  const formerIds = [...(conversation.formerIds ?? []), ...idsOf(conversation)]
  const revision = await revisionOfImport(events)
  const id = formerIds.pop() ?? ''
  return {
    id,
    revision,
    formerIds: formerIds.filter((former) => former !== id),
    isNamed: Boolean(conversation.key),
    events,
  }
}
