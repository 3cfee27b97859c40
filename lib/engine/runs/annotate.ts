import type { AnnotationChange } from '../../store/run-store'
import type { RequestContext } from '../engine'

/** Adds a person's labels or mark to stored runs, with any secret removed. */
export async function annotateRuns(
  { store, redactor }: RequestContext,
  ids: readonly string[],
  change: AnnotationChange,
): Promise<void> {
  if (change.labels || change.mark !== undefined) await store.annotate(ids, redactor.redact(change).value)
}
