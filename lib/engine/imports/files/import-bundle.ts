import { InputError } from '../../../base/input-error'
import type { Progress, readTrace } from '../../../import/read-trace'
import { NoTraceError, UnreadableError } from '../../../import/unreadable-error'
import type { RunLabels } from '../../../trace/labels/labels'
import type { RequestContext } from '../../engine'
import { importTrace } from '../import-trace'
import { type Bundle, type FoundFile, openBundle } from './bundles'
import { readAhead } from './read-ahead'
import type { Outcome, Stamps } from './stamps'
import type { Tails } from './tails'

export interface BundleOptions {
  labels?: RunLabels
  onProgress?: (file: { name: string; size: number }, progress: Progress) => void
  /** Of each file, or session of several, that was read. */
  onOutcome?: (name: string, outcome: Outcome) => void
  signal?: AbortSignal
  /** In place of `importTrace`, to store on another machine. */
  importer?: typeof importTrace
}

/** A session's files are read as one. If that fails they are read apart, so that the others are stored. */
export async function importBundle(
  context: RequestContext,
  bundle: Bundle,
  options: BundleOptions & { stamps: Stamps; tails?: Tails },
  read?: typeof readTrace,
): Promise<[FoundFile, Outcome][]> {
  const { stamps, tails, labels, signal, onProgress, onOutcome, importer = importTrace } = options
  const [lead, ...sides] = bundle
  const tail = sides.length === 0 ? await tails?.open(lead) : undefined
  const { name, size, bytes } = openBundle(bundle)
  let outcome: Outcome | undefined = undefined
  let isLasting = true
  try {
    outcome = await importer(context, tail?.bytes ?? bytes, {
      name,
      size,
      labels,
      signal,
      read,
      earlier: tail?.earlier,
      onProgress: (progress) => onProgress?.({ name, size }, progress),
    })
    tail?.keep(outcome.runs.map(({ id }) => id))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    if (sides.length > 0) {
      const apart = []
      for (const file of bundle) apart.push(...(await importBundle(context, [file], options)))
      return apart
    }
    outcome = error instanceof NoTraceError ? { skipped: error.message } : { error: error.message }
    isLasting = error instanceof UnreadableError
  }
  const ofSides = 'notes' in outcome ? { ...outcome, notes: [] } : outcome
  const outcomes = bundle.map((file): [FoundFile, Outcome] => [file, file === lead ? outcome : ofSides])
  if (isLasting) await stamps.save(outcomes)
  onOutcome?.(name, outcome)
  return outcomes
}

/** Stores them in their order. */
export async function importBundles(
  context: RequestContext,
  bundles: Bundle[],
  options: BundleOptions & { stamps: Stamps },
): Promise<[FoundFile, Outcome][]> {
  const outcomes: [FoundFile, Outcome][][] = []
  for await (const { bundle, read } of readAhead(bundles, context.redactor.keys()))
    outcomes.push(await importBundle(context, bundle, options, read))
  return outcomes.flat()
}
