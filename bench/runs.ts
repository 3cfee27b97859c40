// Fills a data folder with the synthetic runs that it lacks, and times the use cases of the Runs page on it.
import { mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout } from 'node:timers/promises'
import { openEngine } from '../lib/server/engine'
import { overviewOf } from '../lib/server/overview'
import { deleteRuns, listRuns, putRun } from '../lib/server/runs'
import { REAL, sampleRun, UNPRICED } from '../lib/server/sample-run.test-support'
import { bestHits } from '../lib/server/search-run'
import { whatIfRuns } from '../lib/server/what-if-runs'

const [folder, count = '100000'] = process.argv.slice(2)
const [END, SPAN] = [Date.UTC(2027, 0, 1), 20 * 86_400_000]
const TOOLS = ['search_orders', 'read_file', 'get_weather', 'list_tickets', 'query_database', 'fetch_page']
const MODELS = [REAL, REAL, 'anthropic:claude-sonnet-4-5', 'anthropic:claude-haiku-4-5', UNPRICED, 'scripted']
const COMMON = 'the of and to a in is for order customer refund status shipped invoice account'.split(' ')

let seed = 1
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647
const pick = (list) => list[Math.floor(random() * list.length)]
/** Zipf's law over 200,000 words. */
const word = (rank = Math.floor(200_000 ** random())) => COMMON[rank - 1] ?? (rank * 7919).toString(36)
const words = (length) => Array.from({ length }, () => word()).join(' ')

/** Runs through the real loop, which are stored many times over with other words and times. */
async function templates(failing) {
  const runs = []
  for (let index = 0; index < 300; index++) {
    const stuck = random() < (failing ? 0.3 : 0.02)
    const calls = Array.from({ length: stuck ? 5 : 1 + Math.floor(random() * 4) }, (_, page) => ({
      tool: stuck && failing ? 'query_database' : pick(TOOLS),
      result: `{{text}} ${words(Math.floor(20 + 400 * random() ** 4))}`,
      fails: stuck ? failing : random() < 0.03,
      args: { page },
      ms: Math.floor(20 + 900 * random() ** 2),
    }))
    const scenario = { name: pick(['Support', 'Research', 'Billing']), model: pick(MODELS), caps: { iterations: 5 } }
    runs.push(JSON.stringify((await sampleRun({ ...scenario, message: '{{text}}', answer: '{{text}}', calls })).events))
  }
  return runs
}

mkdirSync(folder, { recursive: true })
const engine = await openEngine(folder)
const rows = []
async function time(name, work, repeats = 5) {
  const delay = monitorEventLoopDelay({ resolution: 1 })
  const times = []
  delay.enable()
  for (let repeat = 0; repeat < repeats; repeat++) {
    await setTimeout(5)
    const start = performance.now()
    await work()
    times.push(performance.now() - start)
  }
  await setTimeout(5)
  delay.disable()
  const median = times.toSorted((a, b) => a - b)[repeats >> 1]
  rows.push({ name, 'median ms': Math.round(median), 'longest block ms': Math.round(delay.max / 1e6) })
}

const [calm, failing] = [await templates(false), await templates(true)]
const missing = []
for (let index = 0; index < Number(count); index++) if (!(await engine.store.head(`run-${index}`))) missing.push(index)
await time(
  `store ${missing.length} runs`,
  async () => {
    for (const index of missing) {
      const share = index / Number(count)
      const text = pick(share > 0.8 ? failing : calm).replaceAll('{{text}}', () => words(12))
      const events = JSON.parse(text).map((event) => ({ ...event, at: event.at - Math.round(SPAN * (1 - share)) }))
      await putRun(engine, { id: `run-${index}`, revision: '1', events })
    }
  },
  1,
)

const combined = { scenario: 'Support', model: 'openai:gpt-4o', tool: 'read_file', stop: 'answered' }
const from = new Date(END - SPAN / 2).toISOString()
const filters = {
  'no filter': {},
  'a rare word': { q: word(150_000) },
  'the commonest word': { q: 'the' },
  'three common words': { q: 'the order customer' },
  'eight common words': { q: 'the of and to a in is for' },
  'a phrase of common words': { q: 'the-of' },
  'five filters': { ...combined, from },
  'five filters and two common words': { ...combined, from, q: 'the order' },
  'filters that match nothing': { ...combined, service: 'none', q: 'the' },
}
for (const [name, filter] of Object.entries(filters)) await time(`list, ${name}`, () => listRuns(engine, filter))
const ids = (await listRuns(engine, { limit: 50 })).runs.map(({ id }) => id)
await time('snippets for a page', () => bestHits(engine, ids, 'the order'))
for (const name of ['no filter', 'the commonest word', 'five filters'])
  await time(`overview, ${name}`, () => overviewOf(engine, filters[name]), 3)
await time('what-if, a sample', () => whatIfRuns(engine, { filter: {}, options: { cutTo: 100 } }), 3)
await time('delete one run', () => deleteRuns(engine, { ids: [`run-${Number(count) - 1}`] }), 1)
const oldest = { to: new Date(END - SPAN * 0.95).toISOString() }
await time('delete the oldest twentieth', () => deleteRuns(engine, { filter: oldest }), 1)
await engine.close()
console.table(rows)
console.log(`${Math.round(statSync(join(folder, 'turnscope.db')).size / 1e6)} MB on disk`)
