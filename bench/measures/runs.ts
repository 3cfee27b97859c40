import { temporaryFolder } from '../../e2e/support/server'
import { END, SPAN, storeRuns, word } from '../support/many-runs'
import { atMost, figure, type Row, time } from '../support/table'
import { startTurnscope } from '../support/turnscope'

const COUNT = 100_000

const FOUR = { scenario: 'Support', model: 'openai:gpt-4o', tool: 'read_file', stop: 'answered' }
const FIVE = { ...FOUR, from: new Date(END - SPAN / 2).toISOString() }
const LISTS = { 'no filter': {}, 'five filters': FIVE, 'filters that match nothing': { ...FOUR, service: 'none' } }
const SEARCHES = {
  'a rare word': { q: word(150_000) },
  'the commonest word': { q: 'the' },
  'three common words': { q: 'the order customer' },
  'eight common words': { q: 'the of and to a in is for' },
  'a phrase of common words': { q: 'the-of' },
  'five filters and two common words': { ...FIVE, q: 'the order' },
  'filters that match nothing': { ...FOUR, service: 'none', q: 'the' },
}

/** The requests of the Runs page, through the HTTP API. */
export async function* runs(): AsyncGenerator<Row> {
  const home = temporaryFolder()
  await storeRuns(home, COUNT)
  const { api, stop } = await startTurnscope(home)

  for (const [kind, filters] of Object.entries({ list: LISTS, search: SEARCHES })) {
    const times: [number, string][] = []
    for (const [name, filter] of Object.entries<Record<string, string>>(filters))
      times.push([await time(() => api(`runs?${new URLSearchParams(filter)}`)), name])
    const [[ms, name]] = times.toSorted(([a], [b]) => b - a)
    yield atMost(`100,000 runs: the slowest ${kind} of ${times.length}`, ms, 200, 'ms', name)
  }

  const oldest = { to: new Date(END - SPAN * 0.95).toISOString() }
  const others = {
    'the overview of all': () => time(() => api('runs/overview'), 3),
    'spend over time by model': () => time(() => api('runs/spend'), 3),
    'sort by cost': () => time(() => api('runs?sort=-cost'), 1),
    'compare two scenarios': () =>
      time(() => api('runs/compare', { before: { scenario: 'Support' }, after: { scenario: 'Billing' } }), 3),
    'what-if over a sample': () => time(() => api('runs/what-if', { filter: {}, options: { policy: 'head:100' } }), 3),
    'delete one': () => time(() => api('runs', { ids: [`run-${COUNT - 1}`] }, 'DELETE'), 1),
    'delete 5,000': () => time(() => api('runs', { filter: oldest }, 'DELETE'), 1),
  }
  for (const [name, work] of Object.entries(others))
    yield { measure: `100,000 runs: ${name}`, result: figure(await work(), 'ms') }
  await stop()
}
