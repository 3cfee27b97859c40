import type { RunHead } from '../run-store'
import type { Store } from '../store'
import { conversationStore } from './conversations'
import type { Database } from './database'
import { documentStore } from './documents'
import { editStore } from './edits'
import { experimentStore } from './experiments'
import { fileStore } from './files'
import { batchedRows } from './in-batches'
import { priceStore } from './prices'
import { LARGE_RUN, readEvents } from './runs/event-rows'
import { findCopies } from './runs/find/copies'
import { runFinder } from './runs/find/find-runs'
import { ownerReader } from './runs/find/owners'
import { runSorter } from './runs/find/sort-runs'
import { imageStore } from './runs/image-store'
import { findLinked } from './runs/links'
import { modelCallStore } from './runs/model-calls'
import { recordingStore } from './runs/recordings'
import { spendReader } from './runs/rollups/spend-rows'
import { rollupSummer } from './runs/rollups/sum-rollups'
import { runAnnotator } from './runs/write/annotate-runs'
import { runDeleter } from './runs/write/delete-runs'
import { runLeases } from './runs/write/leases'
import { runPutter } from './runs/write/put-runs'
import { runWriter } from './runs/write/write-runs'
import { stepStore } from './steps'
import { spendSumsOf } from './sums/spend-sums'
import { version1Store } from './version-1'

const NO_LIMIT = 2 ** 31 - 1
const HEADS = `SELECT id AS key, owner, event_count AS "eventCount", lease_until AS "leaseUntil", revision, digest
  FROM runs WHERE id IN ?`

/** `shared` is the database that holds the prices of all projects. */
export function sqlStore(database: Database, shared = database): Store {
  const heads = batchedRows<RunHead>(database, HEADS)
  return {
    ...runWriter(database),
    ...runLeases(database),
    ...runPutter(database),
    ...runDeleter(database),
    ...ownerReader(database),
    ...runAnnotator(database),
    ...rollupSummer(database),
    ...runFinder(database),
    ...runSorter(database),
    ...spendReader(database),
    ...modelCallStore(database),
    conversations: conversationStore(database),
    edits: editStore(database),
    steps: stepStore(database),
    files: fileStore(database),
    images: imageStore(database),
    recordings: recordingStore(database),
    version1: version1Store(database),
    prices: priceStore(database, shared),
    documents: documentStore(database),
    experiments: experimentStore(database),

    now: database.now,
    events: (id, from = 0, limit = NO_LIMIT) => readEvents(database, id, from, limit),
    async hasLargeRun(id) {
      const large = `SELECT id FROM runs WHERE characters > ${LARGE_RUN}`
      return Boolean(
        await (id === undefined
          ? database.one(`${large} ORDER BY id LIMIT 1`)
          : database.one(`${large} AND id = ?`, id)),
      )
    },
    linked: (links, most) => findLinked(database, links, most),
    spendSums: async (filter, by) => spendSumsOf(database, filter, by),
    copies: (ids) => findCopies(database, ids),
    head: async (id) => (await heads(id))[0],
  }
}
