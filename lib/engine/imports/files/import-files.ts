import type { Store } from '../../../store/store'
import type { RequestContext } from '../../engine'
import { annotateRuns } from '../../runs/annotate'
import type { FoundFile } from './bundles'
import type { BundleOptions } from './import-bundle'
import { dueBundles, loadStamps, type Outcome } from './stamps'

export type FileResult = { path: string } & Outcome

/** What importing a file again would give. Undefined if one of its runs has been deleted, which that would bring back. */
async function repeated(store: Store, outcome: Outcome | undefined): Promise<Outcome | undefined> {
  if (!outcome || !('runs' in outcome)) return outcome
  const heads = await Promise.all(outcome.runs.map(({ id }) => store.head(id)))
  if (heads.includes(undefined)) return undefined
  return { ...outcome, runs: outcome.runs.map(({ id }) => ({ id, outcome: 'unchanged' })) }
}

/** Reads the files that are new or have changed. One bad file does not stop the others. */
export async function importFiles(
  context: RequestContext,
  files: FoundFile[],
  options: BundleOptions = {},
): Promise<FileResult[]> {
  const stamps = await loadStamps(context.store)
  const known = await Promise.all(files.map((file) => repeated(context.store, stamps.outcomeOf(file))))
  const outcomes = new Map(files.map((file, index) => [file, known[index]]))
  const unchanged = [...outcomes.values()].flatMap((outcome) => (outcome && 'runs' in outcome ? outcome.runs : []))
  await annotateRuns(context, [...new Set(unchanged.map(({ id }) => id))], { labels: options.labels })
  const due = files.filter((file) => !outcomes.get(file))
  const bundles = await dueBundles(files, due, stamps)
  if (bundles.length > 0)
    for (const read of await (await import('./import-bundle')).importBundles(context, bundles, { ...options, stamps }))
      outcomes.set(...read)
  return [...outcomes].flatMap(([{ path, isNamed }, outcome]) =>
    outcome ? { path, ...(isNamed && 'skipped' in outcome ? { error: outcome.skipped } : outcome) } : [],
  )
}
