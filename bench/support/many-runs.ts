import { openEngine } from '../../lib/engine/engine'
import { putRun } from '../../lib/engine/runs/put-run'
import { REAL, sampleRun, UNPRICED } from '../../lib/engine/runs/sample-run.test-support'
import { randomFrom } from './text'

export const END = Date.UTC(2027, 0, 1)
export const SPAN = 20 * 86_400_000
const TOOLS = ['search_orders', 'read_file', 'get_weather', 'list_tickets', 'query_database', 'fetch_page']
const MODELS = [REAL, REAL, 'anthropic:claude-sonnet-4-5', 'anthropic:claude-haiku-4-5', UNPRICED, 'scripted']
const COMMON = 'the of and to a in is for order customer refund status shipped invoice account'.split(' ')

const random = randomFrom(1)
export const pick = <T>(list: T[]) => list[Math.floor(random() * list.length)]
/** Zipf's law over 200,000 words. */
export const word = (rank = Math.floor(200_000 ** random())) => COMMON[rank - 1] ?? (rank * 7919).toString(36)
export const words = (length: number) => Array.from({ length }, () => word()).join(' ')

/** Runs through the real loop, which are stored many times over with other words and times. */
export async function templates(failing: boolean) {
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

/** Fills a data folder with synthetic runs, spread over the `SPAN` before `END`. */
export async function storeRuns(home: string, count: number): Promise<void> {
  const engine = await openEngine(home)
  const calm = await templates(false)
  const failing = await templates(true)
  for (let index = 0; index < count; index++) {
    const share = index / count
    const text = pick(share > 0.8 ? failing : calm).replaceAll('{{text}}', () => words(12))
    const events = JSON.parse(text).map((event: any) => ({ ...event, at: event.at - Math.round(SPAN * (1 - share)) }))
    await putRun(engine, { id: `run-${index}`, revision: '1', events })
  }
  await engine.close()
}
