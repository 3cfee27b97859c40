import { startServer } from '../../e2e/support/server'
import { iso } from '../../lib/base/local-day'
import { DAY_MS } from '../../lib/base/utc-day'
import { END, word } from '../support/many-runs'
import { A_PERSON, millionRuns, ownWord } from '../support/million-runs'
import { atMost, figure, type Row, time } from '../support/table'

const LIMIT_MS = 500
/** Its days begin at half past the hour, and so cut every day that the store adds up. */
const TIME_ZONE = 'Asia/Kolkata'
const ZONE_MINUTES = 330
const midnight = (daysAgo: number) => iso(END - daysAgo * DAY_MS - ZONE_MINUTES * 60_000)
const MONTH = { since: midnight(30), until: midnight(0) }

const path = (route: string, query: Record<string, string>) => `${route}?${new URLSearchParams(query)}`
const list = (filter = {}) => path('runs', { ...filter, limit: '50', offset: '0' })
const chart = (filter = {}) => path('runs/spend', { ...filter, timeZone: TIME_ZONE })
const overview = (filter = {}) => path('runs/overview', { ...filter, zone: String(ZONE_MINUTES) })
const page = (filter = {}) => [list(filter), chart(filter), overview(filter)]

/** Several requests are sent together. */
export const WITHIN_LIMIT: Record<string, string[]> = {
  'the list and its count': [list()],
  'the overview and the labels': [overview()],
  'the year’s chart': [chart()],
  advice: ['runs/advice'],
  'a search for a word in one run': [list({ q: ownWord(300, 2001) })],
  'a search for a word in one run of 300': [list({ q: word(2000) })],
  'a search for a word in one run of 25': [list({ q: word(400) })],
  'a search for the commonest word': [list({ q: 'the' })],
  'a search for a prefix': [list({ q: 'cust' })],
  'a search for a phrase': [list({ q: 'the-order' })],
  'one person’s list': [list({ owner: A_PERSON })],
  'the month’s list': [list(MONTH)],
  'the month’s overview': [overview(MONTH)],
  'the month’s chart by model': [chart(MONTH)],
  'the month’s chart by tool': [chart({ ...MONTH, by: 'tool' })],
  'the month’s chart by person': [chart({ ...MONTH, by: '@owner' })],
  'the month’s chart by a label': [chart({ ...MONTH, by: 'customer' })],
}
export const OTHERS: Record<string, string[]> = {
  'the list, the chart and the overview at once': page(),
  'the same for one person': page({ owner: A_PERSON }),
  'the list of one model': [list({ model: 'anthropic:claude-haiku-4-5' })],
  'the month’s chart of one model': [chart({ ...MONTH, model: 'anthropic:claude-haiku-4-5' })],
  'a search for common words that never stand side by side': [list({ q: 'account-invoice-shipped-status' })],
  'sort by cost': [list({ sort: '-cost' })],
}

/** The requests of the Runs page, through the HTTP API, on PostgreSQL. */
export async function* million(): AsyncGenerator<Row> {
  const postgres = process.env.TURNSCOPE_TEST_DATABASE_URL
  if (!postgres) return yield { measure: 'A million runs', result: 'needs TURNSCOPE_TEST_DATABASE_URL' }
  const { url, token, stop } = await startServer({ env: { TURNSCOPE_DATABASE_URL: await millionRuns(postgres) } })
  async function get(asked: string): Promise<void> {
    const response = await fetch(`${url}/api/${asked}`, { headers: { authorization: `Bearer ${token}` } })
    const text = await response.text()
    if (!response.ok) throw new Error(`${asked} answered ${response.status}: ${text}`)
  }
  for (const [name, paths] of Object.entries(WITHIN_LIMIT))
    yield atMost(`A million runs: ${name}`, await time(() => Promise.all(paths.map(get))), LIMIT_MS, 'ms')
  for (const [name, paths] of Object.entries(OTHERS))
    yield { measure: `A million runs: ${name}`, result: figure(await time(() => Promise.all(paths.map(get)), 1), 'ms') }
  await stop()
}
