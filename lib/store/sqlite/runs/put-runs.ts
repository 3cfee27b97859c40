import { ConflictError } from '../../../base/input-error'
import type { Write } from '../connect'
import type { Database } from '../database'
import { holdImages } from './images'
import { insertRows } from '../insert-rows'
import { setLinks } from './links'
import { replaceModelCalls } from './model-calls'
import {
  countLabels,
  findRuns,
  insertRollups,
  labelLines,
  newKeys,
  noteChange,
  type Stored,
  removeRun,
} from './run-rows'
import { rewriteEnd } from './rewrite-end'
import { claim, discard, holdLease, reserve, writeStaged } from './staging'
import type { PutOutcome, PutRun, RunStore } from '../../run-store'
import type { RunEvent } from '../../../trace/events'
import { changedAnnotations, readAnnotations } from './annotations'

interface Put extends Readonly<PutRun> {
  id: string
  events: readonly RunEvent[]
  resolve(outcome: PutOutcome): void
  reject(error: unknown): void
}

/** A put under way: its new key, and the run that had its id when it began. */
type Keyed = Put & { run: number; size: number; old?: Stored; annotations: string | null }

/** Runs that wait together share their transactions. One with more events than this goes alone, and holds up no other. */
const BATCH = { runs: 500, events: 10_000 }

const idsOf = ({ id, formerIds }: Put) => [id, ...formerIds]

const changedError = ({ id }: Put) => new ConflictError(`Run ${id} changed while it was being stored. Import it again.`)

function begin(database: Database, write: Write, puts: Put[]): Keyed[] {
  const stored = findRuns(
    database,
    puts.map(({ id }) => id),
  )
  const due = puts.filter((put) => {
    const { revision, eventCount } = stored.get(put.id) ?? {}
    if (put.amends && (put.amends.revision !== revision || put.amends.eventCount !== eventCount))
      return void put.reject(changedError(put))
    if (revision === put.revision) put.resolve('unchanged')
    else if (revision === null)
      put.reject(new ConflictError(`Run ${put.id} was made here, and an import does not replace it. Delete it first.`))
    return revision !== put.revision && revision !== null
  })
  if (due.length === 0) return []
  const first = newKeys(database, write, due.length)
  const keyed = due.map((put, index) => ({
    run: first + index,
    size: 0,
    annotations: null,
    old: stored.get(put.id),
    ...put,
  }))
  reserve(write, keyed)
  return keyed
}

/** Makes the runs appear, in place of those that they replace. */
function publish(database: Database, write: Write, puts: Keyed[]): Map<Keyed, PutOutcome> {
  const stored = findRuns(database, puts.flatMap(idsOf))
  const published = new Map<Keyed, PutOutcome>()
  const removed: number[] = []
  for (const put of puts) {
    const [old, now] = [put.old, stored.get(put.id)]
    const wasAddedTo = now?.revision === null || (now && now.run === old?.run && now.eventCount !== old.eventCount)
    if (
      !claim(write, put.run) ||
      wasAddedTo ||
      (put.amends && (now?.run !== old?.run || now?.revision !== old?.revision))
    ) {
      discard(write, put.run)
      put.reject(changedError(put))
      continue
    }
    if (put.links) setLinks(write, put.id, put.links)
    published.set(put, 'added')
    for (const id of idsOf(put)) {
      const replaced = stored.get(id)
      if (!replaced || replaced.revision === null) continue
      stored.delete(id)
      put.annotations = changedAnnotations(replaced.annotations, readAnnotations(put.annotations))
      removeRun(write, replaced)
      if (replaced.run !== put.run) discard(write, replaced.run)
      removed.push(replaced.run)
      if (id !== put.id) setLinks(write, id, [])
      published.set(put, 'replaced')
    }
  }

  const runs = [...published.keys()].map((put) => ({
    createdAt: Math.floor(put.listing.createdAt),
    lines: labelLines(put.labels, put.annotations),
    ...put,
  }))
  insertRows(
    write,
    'runs (run, id, revision, digest, characters, created_at, event_count, indexed_count, labels, listing, annotations)',
    runs.map(({ run, id, revision, digest, size, createdAt, events: { length }, lines, listing, annotations }) => {
      return [
        run,
        id,
        revision,
        digest,
        size,
        createdAt,
        length,
        length,
        lines.join('\n'),
        JSON.stringify(listing),
        annotations,
      ]
    }),
  )
  countLabels(
    write,
    runs.flatMap(({ lines }) => lines),
  )
  insertRollups(write, runs)
  for (const run of runs) holdImages(write, run)
  replaceModelCalls(database, write, removed, runs)
  noteChange(write)
  return published
}

/** A run that has grown keeps its key and most of its rows, and so takes one short transaction. */
function putInPlace(database: Database, write: Write, put: Put, kept: number): void {
  const old = findRuns(database, [put.id]).get(put.id)
  if (!old || old.revision !== put.amends?.revision || old.eventCount !== put.amends.eventCount) throw changedError(put)
  const size = rewriteEnd(database, write, { ...put, run: old.run, kept })
  reserve(write, [old])
  publish(database, write, [{ ...put, run: old.run, size, old, annotations: null }])
}

async function putAll(database: Database, puts: Put[]): Promise<void> {
  try {
    const keyed = database.write((write) => begin(database, write, puts))
    if (keyed.length === 0) return
    const endLease = holdLease(database, keyed)
    let outcomes
    try {
      await writeStaged(database, keyed)
      outcomes = database.write((write) => publish(database, write, keyed))
    } finally {
      await endLease()
    }
    for (const [put, outcome] of outcomes) put.resolve(outcome)
  } catch (error) {
    for (const put of puts) put.reject(error)
  }
}

/** How many of the first puts fit in a batch. None of them is, or replaces, the run of another. */
function batchSize(waiting: Put[]): number {
  const [own, all] = [new Set<string>(), new Set<string>()]
  let events = 0
  for (const put of waiting) {
    const overlaps = all.has(put.id) || put.formerIds.some((id) => own.has(id))
    if (overlaps || own.size === BATCH.runs || (events += put.events.length) > BATCH.events) break
    own.add(put.id)
    for (const id of idsOf(put)) all.add(id)
  }
  return own.size
}

export function runPutter(database: Database): Pick<RunStore, 'put'> {
  const waiting: Put[] = []
  let isBusy = false

  async function drain(): Promise<void> {
    isBusy = true
    while (waiting.length > 0) await putAll(database, waiting.splice(0, batchSize(waiting)))
    isBusy = false
  }

  return {
    put: (events, row) =>
      new Promise((resolve, reject) => {
        const put = { id: row.listing.id, events, resolve, reject, ...row }
        if (row.kept) {
          const { kept } = row
          database.write((write) => putInPlace(database, write, put, kept))
          return resolve('replaced')
        }
        if (events.length > BATCH.events) return void putAll(database, [put])
        waiting.push(put)
        if (!isBusy) void drain()
      }),
  }
}
