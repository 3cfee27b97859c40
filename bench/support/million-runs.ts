import pg from 'pg'
import { DAY_MS } from '../../lib/base/utc-day'
import { projectEngine } from '../../lib/engine/engine'
import { backfillPrices } from '../../lib/engine/prices/backfill'
import { putRun } from '../../lib/engine/runs/put-run'
import { CELL_KEY, RUN_SUMS, SPEND_SUMS } from '../../lib/store/sql/sums/sum-tables'
import { connectStorage } from '../../lib/store/storage'
import { END, pick, templates, words } from './many-runs'
import { randomFrom } from './text'

const DATABASE = 'turnscope_million'
const ORIGINALS = 2500
const COPIES = 400
const DAYS = { all: 365, busy: 30 }
/** Each of 25 people is 8 people in the copies. */
const PEOPLE = 25
const CLASSES = 8
const BY_RUN =
  `runs events search experiment_runs run_totals run_stops run_tools run_observations run_advice model_spend
  tool_spend later_spend`.split(/\s+/)

export const A_PERSON = 'person7-3'
/** Each run's text ends in a word of its own. */
export const ownWord = (copy: number, original: number) => `ticket${copy}x${original}`

/** Stores the first day's runs as any import does. One in five goes on for up to two hours. */
async function storeOriginals(address: string): Promise<void> {
  const random = randomFrom(2)
  const below = (count: number) => Math.floor(random() * count)
  const storage = await connectStorage(address)
  const engine = await projectEngine(storage, 'default')
  const texts = await templates(false)
  async function store(index: number): Promise<void> {
    const suffix = `_${below(5)}`
    const text = pick(texts)
      .replaceAll('{{text}}', () => words(12))
      .replaceAll(/"(search_orders|read_file|get_weather|list_tickets|query_database|fetch_page)"/g, `"$1${suffix}"`)
    const start = END - DAYS.all * DAY_MS + Math.floor((index / ORIGINALS) * DAY_MS)
    const gap = random() < 0.2 ? below(240_000) : 0
    const events = JSON.parse(text).map((event: any, seq: number) => ({
      ...event,
      at: event.at - END + start + seq * gap,
    }))
    const id = `run-${index}`
    await putRun(engine, { id, revision: '1', events, owner: `person${below(PEOPLE)}` })
    if (index % 50 === 0) await engine.store.experiments.markRun(id)
  }
  const indexes = Array.from({ length: ORIGINALS }, (_, index) => index)
  await Promise.all(indexes.map(store))
  for (let customer = 0; customer < 100; customer++) {
    const ids = indexes.flatMap((index) => (index % 125 === customer ? `run-${index}` : []))
    await engine.store.annotate(ids, { labels: { customer: `customer ${customer}` } })
  }
  // As on a server that has been running since its prices last changed.
  await backfillPrices(engine)
  await engine.close()
  await storage.close()
}

/** Copies every row by whole days, which leaves the sums right. Half of the copies fall in the last 30 days. */
async function multiply(client: pg.Client): Promise<void> {
  const rows = async (sql: string) => (await client.query(sql)).rows
  const half = COPIES / 2
  await client.query(`SET search_path = turnscope; SET maintenance_work_mem = '1GB'; SET work_mem = '256MB';
    CREATE TEMPORARY TABLE copies AS SELECT copy, copy * (SELECT version FROM changes) AS keys, ${DAY_MS}::bigint * CASE
      WHEN copy < ${half} THEN copy * ${DAYS.all - DAYS.busy} / ${half}
      ELSE ${DAYS.all - DAYS.busy} + (copy - ${half}) * ${DAYS.busy} / ${half} END AS later
    FROM generate_series(1, ${COPIES - 1}) AS copy`)
  const changed: Record<string, string> = {
    run: 'run + keys',
    id: `id || '-' || copy`,
    owner: `owner || '-' || copy % ${CLASSES}`,
    created_at: 'created_at + later',
    at: 'at + later',
    listing: `replace(replace(listing, id, id || '-' || copy), created_at::text, (created_at + later)::text)`,
    words: `words || ' ticket' || copy || 'x' || run`,
  }
  // They are made much sooner afterwards.
  const indexes = await rows(`SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'turnscope'
    AND tablename = ANY ('{${BY_RUN}}') AND indexdef NOT LIKE '%UNIQUE%'`)
  for (const { indexname } of indexes) await client.query(`DROP INDEX ${indexname}`)
  for (const table of BY_RUN) {
    const columns = (await client.query(`SELECT * FROM ${table} LIMIT 0`)).fields.map(
      ({ name }) => changed[name] ?? name,
    )
    // `LATERAL` keeps the rows in the order of their copies, and so of time, as they would have come.
    await client.query(`CREATE TEMPORARY TABLE originals AS SELECT * FROM ${table} ORDER BY run;
      INSERT INTO ${table} SELECT ${columns} FROM copies, LATERAL (SELECT * FROM originals WHERE copy > 0 OFFSET 0) AS original;
      DROP TABLE originals`)
  }
  for (const { indexdef } of indexes) await client.query(indexdef)

  for (const { name, figures } of [SPEND_SUMS, RUN_SUMS]) {
    const sums = ['parts', ...figures].map((figure) => `"${figure}"`)
    await client.query(`INSERT INTO ${name}
      SELECT subject, experiment, span, at + later,
        CASE subject WHEN '@owner' THEN left(key, -1) || '-' || copy % ${CLASSES} || '"' ELSE key END,
        CASE WHEN previous > 0 THEN previous + later ELSE previous END, ${sums.map((sum) => `SUM(${sum})`)}
      FROM ${name}, copies GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 4
      ON CONFLICT (${CELL_KEY}) DO UPDATE SET ${sums.map((sum) => `${sum} = ${name}.${sum} + excluded.${sum}`)}`)
  }
  await client.query(`UPDATE labels SET runs = runs * ${COPIES}; UPDATE changes SET version = version * ${COPIES + 1}`)
  await client.query('VACUUM ANALYZE')
}

/** The address of a database with a million runs on this server. It takes some minutes to make, so it is left there. */
export async function millionRuns(server: string): Promise<string> {
  const addressOf = (pathname: string) => Object.assign(new URL(server), { pathname }).href
  const admin = new pg.Client(server)
  await admin.connect()
  if ((await admin.query('SELECT FROM pg_database WHERE datname = $1', [DATABASE])).rowCount === 0) {
    const draft = `${DATABASE}_draft`
    await admin.query(`DROP DATABASE IF EXISTS ${draft}`)
    await admin.query(`CREATE DATABASE ${draft}`)
    await storeOriginals(addressOf(draft))
    const client = new pg.Client(addressOf(draft))
    await client.connect()
    await multiply(client).finally(() => client.end())
    await admin.query(`ALTER DATABASE ${draft} RENAME TO ${DATABASE}`)
  }
  await admin.end()
  return addressOf(DATABASE)
}
