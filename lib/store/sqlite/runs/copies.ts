import type { Database } from '../database'
import type { Copies } from '../../../trace/listing/listing'
import { groupBy } from '../../../base/sum'

/** How a task names the run that it was made from. */
const FROM = /"from":"([^"\\]+)"/g

/** No table records these links, so this reads every listing and experiment. It is asked only before a deletion. */
export function findCopies(database: Database, ids: ReadonlySet<string>): Copies {
  const all = database.all<Copies['forks'][number] & { parent: string }>(
    `SELECT id, listing ->> 'title' AS title, listing ->> 'forkOf' AS parent FROM runs
    WHERE instr(listing, '"forkOf":"') > 0 ORDER BY run`,
  )
  const children = groupBy(all, ({ parent }) => parent)
  // A fork of a fork holds the same beginning. A set is also walked through what is added meanwhile.
  const holders = new Set(ids)
  for (const id of holders) for (const child of children.get(id) ?? []) holders.add(child.id)

  const madeFrom = database
    .all<{ id: string; body: string }>(
      `SELECT experiment AS id, body FROM experiment_specs WHERE instr(body, '"from":"') > 0`,
    )
    .filter(({ body }) => [...body.matchAll(FROM)].some(([, run = '']) => ids.has(run)))
  const ranAs = database
    .all<{ id: string; run: string | null }>(`SELECT experiment AS id, body ->> '$.result.run' AS run FROM trials`)
    .filter(({ run }) => run !== null && ids.has(run))
  const keeping = new Set([...madeFrom, ...ranAs].map(({ id }) => id))
  return {
    forks: all.filter(({ id }) => holders.has(id) && !ids.has(id)).map(({ id, title }) => ({ id, title })),
    experiments: database
      .all<Copies['experiments'][number]>(`SELECT id, head ->> 'name' AS title FROM experiments ORDER BY place`)
      .filter(({ id }) => keeping.has(id))
      .map(({ id, title }) => ({ id, title })),
  }
}
