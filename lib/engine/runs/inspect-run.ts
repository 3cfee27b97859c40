import { stringify } from 'csv-stringify/sync'
import { rawRequest } from '../../models/open-stream'
import { CSV_OPTIONS } from '../../base/csv-options'
import { NotFoundError } from '../../base/input-error'
import { withoutKeyShapes } from '../../redaction/secrets'
import { unpackRequest } from '../../import/live/raw-requests'
import { PROXY_SOURCE } from '../../trace/traced'
import { withResult } from '../../trace/around'
import { type AuditEntry, auditOf } from '../../trace/audit'
import { contextOf } from '../../trace/context'
import type { RunEvent } from '../../trace/events'
import { foldEvents } from '../../trace/fold'
import type { Run } from '../../trace/run'
import { isStandIn } from '../../scenario/model'
import type { RawRequest } from '../answer-schemas'
import type { Engine } from '../engine'
import { restoreImages } from './restore-images'

export async function wholeEvent({ store }: Engine, id: string, seq: number): Promise<RunEvent> {
  const [event] = await store.events(id, seq, 1)
  if (!event) throw new NotFoundError(`Run ${id} has no event ${seq}.`)
  await restoreImages(store, [event])
  if (event.type !== 'call-observed' || !event.around) return event
  // A call's id begins with the number of the event that asked for it.
  const asked = Number.parseInt(event.call)
  const results = (await store.events(id, asked, seq - asked)).filter((other) => other.type === 'call-ended')
  return withResult(
    event,
    results.findLast(({ call }) => call === event.call),
  )
}

/** The request of the model call that began at event `seq`: as the proxy saw it, or rebuilt by the code that sent it. */
export async function requestAt({ store }: Engine, id: string, seq: number): Promise<RawRequest> {
  const events = await store.events(id, 0, seq + 1)
  const recorded = await unpackRequest(store.recordings.requestLines(id), events, seq)
  if (recorded) return recorded
  if (
    events[0]?.type === 'run-started' &&
    events[0].source === PROXY_SOURCE &&
    !events.some(({ type }) => type === 'run-forked')
  )
    throw new NotFoundError(`Run ${id} holds no request for event ${seq}. Requests stay where a run was recorded.`)
  const decision = events.length > 0 ? foldEvents(events).decisions.at(-1) : undefined
  if (decision?.started.seq !== seq)
    throw new NotFoundError(`Event ${seq} of run ${id} is not the start of a model call.`)
  const { choice } = decision.model
  const standIn = isStandIn(choice)
  const shape = standIn
    ? ({ provider: 'compatible', id: 'scripted', baseUrl: 'http://scripted.invalid' } as const)
    : choice
  const { url, body } = await rawRequest(shape, contextOf(decision), decision.started.maxOutputTokens)
  return { url: standIn ? null : url, body }
}

const AUDIT_COLUMNS: (keyof AuditEntry)[] = [
  'time',
  'action',
  'by',
  'user',
  'tenant',
  'tool',
  'effect',
  'arguments',
  'outcome',
  'observationSha256',
  'note',
  'copiedFrom',
  'edited',
]

/** A run made with the secrets check off can hold key-shaped text. Its audit trail never does. */
export const auditEntries = (run: Run): AuditEntry[] => withoutKeyShapes(auditOf(run))

export const auditCsv = (run: Run): string => stringify(auditEntries(run), { ...CSV_OPTIONS, columns: AUDIT_COLUMNS })
