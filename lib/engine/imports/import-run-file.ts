import { type ImportedRun, revisionOf } from '../../import/build/build-run'
import { UnreadableError } from '../../import/unreadable-error'
import type { PutOutcome, RunHead } from '../../store/run-store'
import { messageOf } from '../../base/input-error'
import { RunEvent } from '../../trace/events'
import { leftOutOf } from '../../trace/files/export-contents'
import { foldEvents } from '../../trace/fold'
import { type Run, statusOf } from '../../trace/run'
import { waitingWords } from '../../trace/words/waiting-words'
import type { RequestContext } from '../engine'
import { exportedEvents, withoutKeys } from '../../export/run-file'
import { attributedTo } from '../remote/sent-by'
import { putRun } from '../runs/put-run'
import { loadRun, unlessGone } from '../runs/runs'
import { isOpenTo, ownerOf } from '../team/caller'

export interface StoredImport {
  id: string
  outcome: PutOutcome
  note?: string
}

/** More than closing takes for each call, its sub-agent included. */
const EVENTS_TO_CLOSE = 12

/** A file's run with no secret, and stopped. Closing it calls no model and no tool. */
export async function settledRun({ events }: ImportedRun, keys: readonly string[]): Promise<Run> {
  const run = foldEvents(withoutKeys(foldEvents(events), keys))
  if (statusOf(run) === 'stopped') return run
  const { closeTurn } = await import('../../loop/actions')
  const most = events.length + EVENTS_TO_CLOSE * (run.calls.size + 1)
  // Each event asks for the time, so this also ends a loop that events in an impossible order would keep going.
  function now(): number {
    if (run.events.length > most) throw new Error('It cannot be brought to a stop.')
    return events.at(-1)?.at ?? 0
  }
  const waiting = waitingWords(run)
  const cause = `The run was exported while it ${waiting ? `waited for ${waiting}` : 'was still running'}.`
  await closeTurn({ run, cause, clock: { now, after: () => () => {} }, save: async () => {} }, 'interrupted').catch(
    (error: unknown) => {
      throw new UnreadableError(`its last turn is damaged. ${messageOf(error)} Export the run again.`)
    },
  )
  return run
}

/** Says how many events came from the file and how many were stored, so that a later file can tell if it has grown. */
const REVISION = /^file\.(\d+)\.(\d+)\.(\w+)$/

const sourceRevisionOf = (head: RunHead) => head.digest ?? head.revision ?? ''

/** Whether the stored run came from a shorter form of this file, and has not been added to here. */
async function hasGrown(head: RunHead, { events }: ImportedRun): Promise<boolean> {
  const [, given, stored, digest] = REVISION.exec(sourceRevisionOf(head)) ?? []
  if (head.eventCount !== Number(stored) || events.length <= Number(given)) return false
  return digest === (await revisionOf(events.slice(0, Number(given))))
}

/** Whether a stored run begins with all of a file's events. */
async function holds(local: Run, { events, revision }: ImportedRun): Promise<boolean> {
  const exported = exportedEvents(local, !leftOutOf(events)).slice(0, events.length)
  return revision === (await revisionOf(exported.map((event) => RunEvent.parse(event))))
}

/** A run that has the file's id and other events is left alone, and the file's is stored beside it. */
export async function storeRunFile(context: RequestContext, file: ImportedRun): Promise<StoredImport> {
  const { events } = await settledRun(file, context.redactor.keys())
  const revision = `file.${file.events.length}.${events.length}.${file.revision}`
  const closed =
    events.length > file.events.length ? 'Its last turn had not stopped, and is marked as interrupted.' : undefined
  const leftOut = leftOutOf(events)
  const lacks = leftOut && `It was exported without ${leftOut}, so a fork or a follow-up will lack them too.`
  const put = async (id: string, clash?: string) => ({
    id,
    outcome: await putRun(context, { id, revision, events: attributedTo(context.caller, events) }),
    note: [clash, closed, lacks].filter(Boolean).join(' ') || undefined,
  })

  const head = await context.store.head(file.id)
  if (!head || sourceRevisionOf(head) === revision) return put(file.id)
  if (isOpenTo(ownerOf(context), head) && (await hasGrown(head, file))) return put(file.id)
  const local = await loadRun(context, file.id).catch(unlessGone)
  if (local && (await holds(local, file))) return { id: file.id, outcome: 'unchanged' }
  const id = `${file.id.slice(0, 80)}_${file.revision.slice(0, 8)}`
  return put(id, `A different run here has the id ${file.id}, so this one is stored as ${id}.`)
}
