import { ConflictError } from '../../../../base/input-error'
import { sumOf } from '../../../../base/sum'
import { overtakenBuilds } from '../../conversations'
import type { Database, Transaction } from '../../database'
import { holdImages } from '../images'
import { inBatches, type Waiting } from '../../in-batches'
import { insertRows } from '../../insert-rows'
import { changeSums } from '../../sums/change-sums'
import { readLabels } from '../label-sql'
import { setLinks } from '../links'
import { replaceModelCalls } from '../model-calls'
import { countLabels, findRun, findRuns, labelLines, newKeys, noteChange, type Stored, removeRuns } from '../run-rows'
import { insertRollups } from '../rollups/rollup-rows'
import { rewriteEnd } from './rewrite-end'
import { claim, discard, holdLease, reserve, writeStaged } from './staging'
import type { PutOutcome, PutRun, RunStore } from '../../../run-store'
import type { RunEvent } from '../../../../trace/events'
import { changedAnnotations, readAnnotations } from '../annotations'

interface Put extends Readonly<PutRun>, Waiting<PutOutcome> {
  id: string
  events: readonly RunEvent[]
}

/** A put under way: its new key, and the run that had its id when it began. */
type Keyed = Put & { run: number; size: number; old?: Stored; annotations: string | null }

/** Runs that wait together share their transactions. One with more events than this goes alone, and holds up no other. */
const BATCH = { runs: 500, events: 10_000 }

const idsOf = ({ id, formerIds }: Put) => [id, ...formerIds]

const keysOf = (runs: { run: number }[]) => runs.map(({ run }) => run)

const isAnothers = ({ owner }: Stored, put: Put) => owner !== '' && owner !== put.owner

const changedError = ({ id }: Put) => new ConflictError(`Run ${id} changed while it was being stored. Import it again.`)

/** Why a put may not take the place of what is stored under its id. */
function refusalOf(put: Put, old: Stored | undefined): ConflictError | undefined {
  if (old?.revision && old.revision !== put.revision && isAnothers(old, put))
    return new ConflictError(`Run ${put.id} is someone else’s, and an import does not replace it.`)
  if (put.amends && (put.amends.revision !== old?.revision || put.amends.eventCount !== old.eventCount))
    return changedError(put)
  if (old?.revision === null)
    return new ConflictError(`Run ${put.id} was made here, and an import does not replace it. Delete it first.`)
}

/** Settles the puts that need no writing, and reserves a key for each of the others. */
async function begin(tx: Transaction, puts: Put[]): Promise<Keyed[]> {
  const stored = await findRuns(
    tx,
    puts.map(({ id }) => id),
  )
  const due: Put[] = []
  for (const put of puts) {
    const old = stored.get(put.id)
    const refusal = refusalOf(put, old)
    if (refusal) put.reject(refusal)
    else if (old?.revision === put.revision) put.resolve('unchanged')
    else due.push(put)
  }
  if (due.length === 0) return []
  const first = await newKeys(tx, due.length)
  const keyed = due.map((put, index) => ({
    run: first + index,
    size: 0,
    annotations: null,
    old: stored.get(put.id),
    ...put,
  }))
  reserve(tx, keysOf(keyed))
  return keyed
}

function wasChanged(put: Keyed, now: Stored | undefined): boolean {
  const { old, amends } = put
  if (now && isAnothers(now, put)) return true
  if (now?.revision === null || (now && now.run === old?.run && now.eventCount !== old.eventCount)) return true
  return amends !== undefined && (now?.run !== old?.run || now?.revision !== old?.revision)
}

/** Makes the runs appear, in place of those that they replace. */
async function publish(tx: Transaction, puts: Keyed[]): Promise<Map<Keyed, PutOutcome>> {
  const [stored, claimed] = await Promise.all([findRuns(tx, puts.flatMap(idsOf)), claim(tx, keysOf(puts))])
  const current = puts.filter((put) => claimed.has(put.run) && !wasChanged(put, stored.get(put.id)))
  const overtaken = await overtakenBuilds(tx, current)
  const accepted = new Set(current.filter(({ id }) => !overtaken.has(id)))
  const published = new Map<Keyed, PutOutcome>()
  const removed: Stored[] = []
  const discarded: number[] = []
  const linked: { id: string; links: string[] }[] = []
  for (const put of puts) {
    if (!accepted.has(put)) {
      discarded.push(put.run)
      put.reject(changedError(put))
      continue
    }
    if (put.links) linked.push({ id: put.id, links: put.links })
    published.set(put, 'added')
    for (const id of idsOf(put)) {
      const replaced = stored.get(id)
      if (!replaced || replaced.revision === null || isAnothers(replaced, put)) continue
      stored.delete(id)
      put.annotations = changedAnnotations(replaced.annotations, readAnnotations(put.annotations))
      removed.push(replaced)
      if (replaced.run !== put.run) discarded.push(replaced.run)
      if (id !== put.id) linked.push({ id, links: [] })
      published.set(put, 'replaced')
    }
  }
  const summed = await removeRuns(tx, removed)
  discard(tx, discarded)
  setLinks(tx, linked)

  const runs = [...published.keys()].map((put) => ({
    createdAt: Math.floor(put.listing.createdAt),
    lines: labelLines(put.labels, put.annotations),
    ...put,
    owner: put.old?.owner ?? put.owner ?? '',
  }))
  insertRows(
    tx,
    'runs (run, id, owner, revision, digest, characters, created_at, event_count, indexed_count, labels, listing, annotations)',
    runs.map((put) => [
      put.run,
      put.id,
      put.owner,
      put.revision,
      put.digest,
      put.size,
      put.createdAt,
      put.events.length,
      put.events.length,
      put.lines.join('\n'),
      JSON.stringify(put.listing),
      put.annotations,
    ]),
  )
  countLabels(
    tx,
    runs.flatMap(({ lines }) => lines),
  )
  insertRollups(tx, runs)
  const added = runs.flatMap(({ createdAt, owner, lines, rollup }) =>
    rollup === 'stale' ? [] : { createdAt, owner, labels: readLabels(lines.join('\n')), experiment: 0, rollup },
  )
  changeSums(tx, summed, added)
  for (const run of runs) holdImages(tx, run)
  await replaceModelCalls(tx, keysOf(removed), runs)
  noteChange(tx)
  return published
}

/** A run that has grown keeps its key and most of its rows, and so takes one short transaction. */
async function putInPlace(tx: Transaction, put: Put, kept: number): Promise<void> {
  const old = await findRun(tx, put.id)
  if (!old || old.revision !== put.amends?.revision || old.eventCount !== put.amends.eventCount) throw changedError(put)
  const size = await rewriteEnd(tx, { ...put, run: old.run, kept })
  reserve(tx, [old.run])
  const published = await publish(tx, [{ ...put, run: old.run, size, old, annotations: null }])
  if (published.size === 0) throw changedError(put)
}

async function putAll(database: Database, puts: Put[]): Promise<void> {
  try {
    const keyed = await database.write((tx) => begin(tx, puts))
    if (keyed.length === 0) return
    const endLease = holdLease(database, keysOf(keyed))
    let outcomes
    try {
      await writeStaged(database, keyed)
      outcomes = await database.write((tx) => publish(tx, keyed))
    } finally {
      await endLease()
    }
    for (const [put, outcome] of outcomes) put.resolve(outcome)
  } catch (error) {
    for (const put of puts) put.reject(error)
  }
}

/** How many of the first puts fit in a batch. None of them is, or replaces, the run of another. */
function batchSize(waiting: readonly Put[]): number {
  const own = new Set<string>()
  const all = new Set<string>()
  let events = 0
  for (const put of waiting) {
    const overlaps = all.has(put.id) || put.formerIds.some((id) => own.has(id))
    if (overlaps || own.size === BATCH.runs || (events += put.events.length) > BATCH.events) break
    own.add(put.id)
    for (const id of idsOf(put)) all.add(id)
  }
  return own.size
}

const hasRoom = (waiting: readonly Put[]) =>
  waiting.length < BATCH.runs && sumOf(waiting, ({ events }) => events.length) < BATCH.events

export function runPutter(database: Database): Pick<RunStore, 'put'> {
  const enqueue = inBatches(batchSize, (puts: Put[]) => putAll(database, puts), hasRoom)

  return {
    put: (events, row) =>
      new Promise((resolve, reject) => {
        const put = { id: row.listing.id, events, resolve, reject, ...row }
        const { kept } = row
        if (kept) database.write((tx) => putInPlace(tx, put, kept)).then(() => resolve('replaced'), reject)
        else if (events.length > BATCH.events) void putAll(database, [put])
        else enqueue(put)
      }),
  }
}
