import { call } from '@/components/api/call'
import type { People } from '@/components/state/people'
import { iso } from '@/lib/base/local-day'
import type { RunFilter } from '@/lib/trace/listing/run-filter'

/** Every matching run, a page at a time. */
export async function runRows(filter: RunFilter, people?: People): Promise<object[]> {
  const rows: object[] = []
  let before: string | undefined
  do {
    const { runs, next } = await call('GET /api/runs', { query: { ...filter, limit: 1000, before } })
    for (const { id, createdAt, untimed, example, labels, mark, knownUsd, owner, ...rest } of runs)
      rows.push({
        id,
        started: untimed ? null : iso(createdAt),
        ...(people && { person: owner && people.nameOf(owner) }),
        ...rest,
        examplePrice: example,
        knownUsd,
        mark: mark?.verdict,
        note: mark?.note,
        labels: Object.entries(labels)
          .map((label) => label.join('='))
          .join('; '),
      })
    before = next ?? undefined
  } while (before)
  return rows
}
