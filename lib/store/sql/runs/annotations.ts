import type { Annotations } from '../../../trace/labels/labels-schema'
import type { RunListing } from '../../../trace/listing/listing'
import { filterLabelsOf, type Label } from '../../../trace/listing/run-filter'
import type { AnnotationChange } from '../../run-store'

// A run's `annotations` column is laid over the listing and the labels that its events give.

export const readAnnotations = (json: string | null | undefined): Annotations => JSON.parse(json ?? '{}')

/** Null where nothing is left. */
export function changedAnnotations(json: string | null, change: AnnotationChange): string | null {
  const old = readAnnotations(json)
  const labels = { ...old.labels, ...change.labels }
  const mark = change.mark === undefined ? old.mark : (change.mark ?? undefined)
  const changed = JSON.stringify({ labels: Object.keys(labels).length > 0 ? labels : undefined, mark })
  return changed === '{}' ? null : changed
}

export function annotatedLabels(own: Label[], json: string | null): Label[] {
  const { labels = {}, mark } = readAnnotations(json)
  const isReplaced = ([kind, value]: Label) =>
    kind === 'label' ? Object.hasOwn(labels, value.split('=', 1)[0] ?? '') : kind === 'service' && 'service' in labels
  const added = filterLabelsOf(labels)
  if (labels.service) added.push(['service', labels.service])
  if (mark) added.push(['mark', mark.verdict])
  return [...own.filter((label) => label[0] !== 'mark' && !isReplaced(label)), ...added]
}

export interface ListingRow {
  owner: string
  listing: string
  annotations: string | null
}

export function annotatedListing(row: ListingRow): RunListing {
  const own: RunListing = JSON.parse(row.listing)
  const { labels, mark } = readAnnotations(row.annotations)
  return {
    ...own,
    ...(row.owner && { owner: row.owner }),
    service: labels?.service ?? own.service,
    labels: { ...own.labels, ...labels },
    ...(mark && { mark }),
  }
}
