import { DAY_MS } from '../../base/utc-day'
import { estimateInput, framingOf } from '../../cost/estimate-input'
import { type Family, familyOf } from '../../cost/framing/family'
import { itemTokens, type SizedItem } from '../../cost/framing/prompt'
import { formatCount } from '../../base/format'
import { kindsRemovedFrom, removeSecrets, type SecretFilter } from '../../redaction/secrets'
import type { Content } from '../../base/content'
import type { EventOf, NewEvent, RunEvent } from '../../trace/events'
import type { PricedModel } from '../../scenario/model'
import type { Setup } from '../../scenario/setup'
import type { Entry, Stop, TraceCall } from '../conversation'
import { type Counter, newCounter } from './counter'
import type { OpenCall, OpenCalls } from './open-calls'
import { importedModelOf } from './setup'
import { UnreadableError } from '../unreadable-error'

const MAX_EVENTS = 2_000_000

export interface Cleaned<T> {
  value: T
  removed: string[]
}

/** What the runs of one file share. */
export interface Shared {
  source: string
  filter: SecretFilter
  count: Counter
  /** A file often repeats one system prompt and one catalog in every run. */
  systems: Map<string, Cleaned<Setup['system']>>
  catalogs: Map<string, Cleaned<Setup['catalog']>>
  models: Map<string, PricedModel>
}

export const newShared = (source: string, keys: readonly string[] = []): Shared => ({
  source,
  filter: { keys, shapes: true },
  count: newCounter(),
  systems: new Map(),
  catalogs: new Map(),
  models: new Map(),
})

export type SentSetup = Pick<Setup, 'system' | 'catalog' | 'model'>

export interface BuiltCall {
  started: EventOf<'model-started'>
  ended: EventOf<'model-replied' | 'model-failed'>
  model: PricedModel
  hasSharedId?: boolean
}

/** A run while it is being built. */
export interface RunDraft extends Shared {
  /** The first is a stand-in for `run-started` until all is known. */
  events: RunEvent[]
  calls: Map<TraceCall, { call: OpenCall; thread: ThreadDraft }>
  attempts: BuiltCall[]
  /** Its texts are already redacted. */
  isRedacted: boolean
  /** What the main thread was first sent. */
  opening?: Cleaned<SentSetup>
}

export interface ThreadDraft extends OpenCalls {
  draft: RunDraft
  name?: string
  /** `new`: no turn yet. `busy`: the model is due to speak. `idle`: a user's message would start a turn. */
  state: 'new' | 'busy' | 'idle'
  /** What came before the first turn. */
  held: Entry[]
  /** The model call that has begun and not ended. */
  started?: EventOf<'model-started'>
  /** How the turn ends, if the model says no more. */
  ending?: Stop
  /** What the next model call is sent, and what the events say so far. */
  wanted: SentSetup
  recorded?: SentSetup
  removed: string[]
  items: (SizedItem & { seq: number; entry: Entry; call?: string })[]
  /** For each framing, the size of the first `count` items. */
  sizes: Map<Family, { count: number; tokens: number }>
  /** The calls that the tools' own records will answer if no message does. */
  ran: OpenCall[]
}

export const newThread = (draft: RunDraft, model: PricedModel, name?: string): ThreadDraft => ({
  draft,
  name,
  state: 'new',
  held: [],
  wanted: { system: { text: '', tokens: 0 }, catalog: [], model },
  removed: [],
  items: [],
  sizes: new Map(),
  ran: [],
  byId: new Map(),
  byName: new Map(),
  latest: [],
})

export function emit<Event extends NewEvent>(
  { draft, name }: ThreadDraft,
  event: Event,
  at: number | null = null,
  removed: string[] = [],
) {
  const seq = draft.events.length
  if (seq > MAX_EVENTS)
    throw new UnreadableError(`one of its runs has over ${formatCount(MAX_EVENTS)} events. Split it.`)
  const stamped = Object.assign(event, { seq, at })
  if (name !== undefined) stamped.thread = name
  if (removed.length > 0) stamped.removed = removed
  draft.events.push(stamped)
  return stamped
}

export function clean<T>({ filter, isRedacted }: RunDraft, given: T): Cleaned<T> {
  const cleaned = removeSecrets(given, filter)
  return isRedacted ? { value: cleaned.value, removed: kindsRemovedFrom(JSON.stringify(cleaned.value)) } : cleaned
}

/** The same object for the same name and day, so that a change of model is told by identity. */
export function modelNamed(draft: RunDraft, name: string, date: number, speaksResponses: boolean): PricedModel {
  const key = `${Math.floor(date / DAY_MS)} ${speaksResponses} ${name}`
  const model = draft.models.get(key) ?? importedModelOf(clean(draft, name).value.slice(0, 200), speaksResponses, date)
  draft.models.set(key, model)
  return model
}

export function countedContent(draft: RunDraft, given: Content) {
  const { value: content, removed } = clean(draft, given)
  return { content, tokens: draft.count(content), removed }
}

/** Records what differs from the set-up of the thread's last model call. */
export function recordSetup(thread: ThreadDraft, at: number | null = null): void {
  const { wanted, recorded, draft } = thread
  const change: Partial<Setup> = {}
  if (wanted.system.text !== recorded?.system.text) change.system = wanted.system
  if (wanted.model !== recorded?.model) change.model = wanted.model
  if (wanted.catalog !== recorded?.catalog) {
    change.catalog = wanted.catalog
    change.allowlist = wanted.catalog.map(({ name }) => name)
  }
  if (!recorded && thread.name === undefined) draft.opening = { value: { ...wanted }, removed: thread.removed }
  else if (Object.keys(change).length > 0) emit(thread, { type: 'setup-changed', change }, at, thread.removed)
  thread.recorded = { ...wanted }
  thread.removed = []
}

/** Visits each item once, however many calls carry it. */
export function inputOf({ wanted: { system, catalog, model }, items, sizes }: ThreadDraft): number {
  const family = familyOf(model.choice)
  const framing = framingOf(model.choice)
  const size = sizes.get(family) ?? { count: 0, tokens: 0 }
  for (const item of items.slice(size.count)) size.tokens += itemTokens(item, framing)
  sizes.set(family, { count: items.length, tokens: size.tokens })
  return estimateInput({ system, tools: catalog, items: [] }, model.choice) + Math.round(size.tokens)
}
