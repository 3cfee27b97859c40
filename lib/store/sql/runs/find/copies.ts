import type { Database } from '../../database'
import type { Copies } from '../../../../trace/listing/listing'
import { groupBy } from '../../../../base/sum'

/** How a task names the run that it was made from. */
const FROM = /"from":"([^"\\]+)"/g

const IS_FORK = `instr(listing, '"forkOf":"') > 0`
export const FORK_INDEX = `CREATE INDEX runs_forked ON runs (run) WHERE ${IS_FORK}`

/** No table records these links, so this reads every fork and experiment. It is asked only before a deletion. */
export async function findCopies(database: Database, ids: ReadonlySet<string>): Promise<Copies> {
  const { jsonText } = database.dialect
  const all = await database.all<Copies['forks'][number] & { parent: string }>(
    `SELECT id, ${jsonText('listing', 'title')} AS title, ${jsonText('listing', 'forkOf')} AS parent FROM runs
    WHERE ${IS_FORK} ORDER BY run`,
  )
  const children = groupBy(all, ({ parent }) => parent)
  // A fork of a fork holds the same beginning. A set is also walked through what is added meanwhile.
  const holders = new Set(ids)
  for (const id of holders) for (const child of children.get(id) ?? []) holders.add(child.id)

  const specs = await database.all<{ id: string; body: string }>(
    `SELECT experiment AS id, body FROM experiment_specs WHERE instr(body, '"from":"') > 0`,
  )
  const madeFrom = specs.filter(({ body }) => [...body.matchAll(FROM)].some(([, run = '']) => ids.has(run)))
  const ranAs = await database.ids(`SELECT experiment AS id FROM trials WHERE ${jsonText('body', 'result.run')} IN ?`, [
    ...ids,
  ])
  return {
    forks: all.filter(({ id }) => holders.has(id) && !ids.has(id)).map(({ id, title }) => ({ id, title })),
    experiments: await database.all(
      `SELECT id, ${jsonText('head', 'name')} AS title FROM experiments WHERE id IN ? ORDER BY place`,
      [...madeFrom.map(({ id }) => id), ...ranAs],
    ),
  }
}
