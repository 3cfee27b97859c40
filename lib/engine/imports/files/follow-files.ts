import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../../base/input-error'
import type { RequestContext } from '../../engine'
import type { Bundle, FoundFile } from './bundles'
import { filesAt } from './find-files'
import { type BundleOptions, importBundle } from './import-bundle'
import { withRecentRuns } from './recent-runs'
import { dueBundles, loadStamps } from './stamps'
import { isActive, newTails } from './tails'

/** Polling works alike on every system and file system, and needs no handle for each of thousands of files. */
const POLL_MS = 150
/** Listing every folder takes no more than this share of the time. In between, only active files are looked at. */
const LISTING_SHARE = 1 / 50
/** After a failure that may pass, such as a full disk. */
const RETRY_MS = 10_000

export interface FollowOptions extends BundleOptions {
  /** How many files there are, and how many of them are still to be read. */
  onCount?: (count: { files: number; waiting: number }) => void
  signal: AbortSignal
}

const modifiedAt = (bundle: Bundle) => bundle.reduce((latest, file) => Math.max(latest, file.modifiedAt), 0)

/**
 * Imports the files that `find` lists, and then each that comes or changes, the newest first, until it is aborted. A run
 * that was deleted comes back only if its file changes.
 */
export async function followFiles(
  given: RequestContext,
  find: () => Promise<FoundFile[]>,
  options: FollowOptions,
): Promise<void> {
  const { signal, onCount, onOutcome } = options
  const context = { ...given, store: withRecentRuns(given.store) }
  const stamps = await loadStamps(context.store)
  const tails = newTails(context.store)
  /** The time before which a file is not taken up again with this stamp. While it is in the backlog, with any. */
  const held = new Map<string, { stamp?: string; until: number }>()
  const backlog: Bundle[] = []
  let files: FoundFile[] = []
  let listAt = 0
  let lookAt = 0
  let waiting = 0

  function isDue(file: FoundFile): boolean {
    const { stamp = file.stamp, until = 0 } = held.get(file.path) ?? {}
    return (stamp !== file.stamp || Date.now() >= until) && !stamps.outcomeOf(file)
  }

  async function look(): Promise<void> {
    const start = performance.now()
    const isListing = start >= listAt
    if (isListing) files = await find()
    const seen = isListing ? files : files.filter(isActive).flatMap(({ path }) => filesAt(path, false))
    const due = seen.filter(isDue)
    if (isListing) listAt = start + (performance.now() - start) / LISTING_SHARE
    for (const bundle of due.length > 0 ? await dueBundles(seen, due, stamps) : []) {
      for (const { path } of bundle) held.set(path, { until: Infinity })
      backlog.push(bundle)
      waiting += bundle.length
    }
    backlog.sort((a, b) => modifiedAt(a) - modifiedAt(b))
    lookAt = performance.now() + POLL_MS
  }

  async function read(bundle: Bundle): Promise<void> {
    try {
      await importBundle(context, bundle, { ...options, stamps, tails })
    } finally {
      for (const { path, stamp } of bundle) held.set(path, { stamp, until: Date.now() + RETRY_MS })
      waiting -= bundle.length
    }
  }

  const rest = (ms: number) => delay(ms, undefined, { signal }).catch(() => {})
  while (!signal.aborted) {
    try {
      if (performance.now() >= lookAt) await look()
      onCount?.({ files: files.length, waiting })
      const bundle = backlog.pop()
      await (bundle ? read(bundle) : rest(lookAt - performance.now()))
    } catch (error) {
      if (signal.aborted) return
      onOutcome?.('Following', { error: messageOf(error) })
      await rest(RETRY_MS)
    }
  }
}
