import { describe, expect, test } from 'vitest'
import { sumOf } from '../../base/sum'
import { billOf } from '../../cost/bill'
import { billLines, priceNote, totalWords } from '../../cost/bill-words'
import { flameOf } from '../../cost/flame'
import { priceOf } from '../../cost/prices/price-of'
import { rollupInSteps } from '../../cost/rollup-of'
import { atOnce } from '../../cost/steps'
import { whatIf } from '../../cost/what-if/what-if'
import { costOfReply } from '../../experiments/budget'
import { otlpFileOf } from '../../export/otlp/otlp'
import { listingOf } from '../../trace/listing/listing'
import { answers, result, rows, says, use } from '../sessions/sessions.test-support'
import { jsonLines, read } from '../traces.test-support'

const DAY = Date.parse('2026-12-28')
const created = DAY / 1000
const readReply = (response) =>
  read(jsonLines([{ request: { messages: [{ role: 'user', content: 'Rain?' }] }, response: { created, ...response } }]))

/** Each has 100,000 tokens in and 1,000 out. */
const claude = (usage, content = []) => ({
  type: 'message',
  role: 'assistant',
  model: 'claude-sonnet-4-5',
  content: [...content, { type: 'text', text: 'Yes.' }],
  usage: { input_tokens: 100_000, output_tokens: 1000, cache_read_input_tokens: 0, ...usage },
})
const responses = (model, ...output) => ({
  object: 'response',
  model,
  output,
  usage: { input_tokens: 100_000, output_tokens: 1000 },
})
const chat = (model, usage) => ({
  model,
  choices: [{ message: { role: 'assistant', content: 'Yes.' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 100_000, completion_tokens: 1000, ...usage },
})
/** On a day when audio had a rate of its own. */
const gemini = (modelVersion, webSearchQueries, usage = {}) => ({
  created: Date.parse('2026-11-20') / 1000,
  modelVersion,
  candidates: [{ content: { role: 'model', parts: [{ text: 'Yes.' }] }, groundingMetadata: { webSearchQueries } }],
  usageMetadata: { promptTokenCount: 100_000, candidatesTokenCount: 1000, ...usage },
})

const THREE = { server_tool_use: { web_search_requests: 3 } }
const asked = (id) => ({ type: 'server_tool_use', id: `srvtoolu_${id}`, name: 'web_search', input: { query: 'rain' } })
const found = (id, content) => ({ type: 'web_search_tool_result', tool_use_id: `srvtoolu_${id}`, content })
const FAILED = { type: 'web_search_tool_result_error' }
const web = (type, status = 'completed') => ({ type: 'web_search_call', id: `ws_${type}`, status, action: { type } })
const audio = (tokenCount) => [
  { modality: 'TEXT', tokenCount: 1 },
  { modality: 'AUDIO', tokenCount },
]
const SPOKEN = { prompt_tokens_details: { audio_tokens: 10_000 }, completion_tokens_details: { audio_tokens: 500 } }

/** The bill's kinds, the flame graph, the listing and the rollup by model and by tool. */
function totalsOf(run) {
  const [bill, listing] = [billOf(run), listingOf('a', run)]
  const { usd, spend } = atOnce(rollupInSteps(run, listing))
  return [
    sumOf(Object.values(bill.kinds), ({ costUsd }) => costUsd),
    sumOf(flameOf(run, bill).parts(), ({ costUsd }) => costUsd),
    listing.costUsd ?? listing.knownUsd,
    usd,
    sumOf(spend, (row) => (row.dimension === 'tool' ? row.usd : 0)),
  ]
}

test.each([
  ["Anthropic's count", claude(THREE), 0.345, 0.03],
  ['a service tier', claude({ ...THREE, service_tier: 'batch' }), 0.1875, 0.03],
  [
    'a search, a failed one and a paused one',
    claude({}, [asked(1), found(1, []), asked(2), found(2, FAILED), asked(3)]),
    0.325,
    0.01,
  ],
  [
    "OpenAI's searches, but not its pages",
    responses('gpt-5', web('search'), web('open_page'), web('search'), web('search', 'failed')),
    0.155,
    0.02,
  ],
  ["Gemini 3's distinct queries", gemini('gemini-3-flash-preview', ['a', '', 'b', 'a']), 0.081, 0.028],
  ["Gemini 2.5's prompt", gemini('gemini-2.5-flash', ['a', 'b']), 0.0675, 0.035],
  ["the provider's own charge", claude({ ...THREE, cost: 0.5 }), 0.5, 0.03],
  ["OpenAI's audio", chat('gpt-audio', SPOKEN), 0.582, 0],
  [
    "Gemini's audio, some of it cached",
    gemini('gemini-2.5-flash', [], {
      cachedContentTokenCount: 50_000,
      promptTokensDetails: audio(60_000),
      cacheTokensDetails: audio(40_000),
    }),
    0.0358,
    0,
  ],
  ['audio at the rate of text', gemini('gemini-2.5-pro', [], { promptTokensDetails: audio(60_000) }), 0.135, 0],
])('bills %s', async (_, response, usd, fee) => {
  const { run, summary } = await readReply(response)
  const bill = billOf(run)
  expect([summary.costUsd, bill.kinds.search.costUsd]).toEqual([usd, fee])
  for (const total of totalsOf(run)) expect(total).toBeCloseTo(usd, 10)
  expect(whatIf(bill).savedUsd).toBeCloseTo(0, 10)
})

test.each([
  ['a search', responses('gpt-5.3-codex', web('search')), 0.189],
  ['a search model', chat('gpt-4o-search-preview'), 0.26],
  ['a container', responses('gpt-5', web('search'), { type: 'code_interpreter_call', id: 'ci_1' }), 0.145],
  ['audio', chat('gpt-4o-audio-preview', SPOKEN), 0.26],
])('%s with no price leaves a lower bound', async (_, response, usd) => {
  const { run, summary } = await readReply(response)
  const [{ ended, model }] = run.decisions
  const bill = billOf(run)
  expect([summary.costUsd, listingOf('a', run).costUsd]).toEqual([null, null])
  for (const total of totalsOf(run)) expect(total).toBeCloseTo(usd, 10)
  expect(totalWords(bill, run)).toMatch(/^≥ \$0\.\d/)
  expect(priceNote(bill, run)).toBe('1 call used a provider-run tool or audio that has no known price')
  expect(costOfReply(model, 0, ended)).toMatchObject({ costUsd: usd, partial: 1 })
})

test("Claude Code's WebSearch is billed when it gave results", async () => {
  const results = 'Web search results for query: "rain"'
  const session = rows([
    says('Rain?'),
    answers('m1', [use('a', 'WebSearch'), use('b', 'WebSearch'), use('c', 'WebSearch'), use('d', 'Bash')], 1000),
    result('a', results),
    result('b', results, { toolUseResult: { searchCount: 2 } }),
    result('c', 'Permission denied.'),
    result('d', results),
    answers('m2', 'Yes.', 2000),
  ])
  const { run, summary } = await read(jsonLines(session))
  expect(summary).toMatchObject({ costUsd: 0.0396, usage: { webSearches: 3 } })
  expect(billLines(billOf(run))).toContainEqual(
    expect.objectContaining({ label: 'Web search fees', amount: expect.objectContaining({ costUsd: 0.03 }) }),
  )
})

test.each([
  claude({ ...THREE, cache_creation_input_tokens: 9000, cache_creation: { ephemeral_1h_input_tokens: 9000 } }),
  responses('gpt-5', web('search')),
  chat('gpt-audio', SPOKEN),
])('an OTLP export of $model has the same bill when it is imported', async (response) => {
  const { run, summary } = await readReply(response)
  expect((await read([...otlpFileOf('r1', run)].join(''))).summary.costUsd).toBe(summary.costUsd)
})

describe('what-if', () => {
  const on = (choice) => ({ model: { choice, price: priceOf(choice, DAY) } })

  test.each([
    ['with caching', { cache: '5m' }, 0.03],
    ["at another model's fee", on({ provider: 'google', id: 'gemini-3-flash-preview' }), 0.042],
    ['on a model that has none', on({ provider: 'compatible', id: 'x', price: { input: 1, output: 1 } }), 0.03],
  ])('pays for the searches %s', async (_, options, fee) => {
    const billFor = async (usage) => billOf((await readReply(claude(usage))).run)
    const [searched, plain] = [whatIf(await billFor(THREE), options), whatIf(await billFor({}), options)]
    expect(searched.costUsd - plain.costUsd).toBeCloseTo(fee, 10)
  })
})

test.each([
  { provider: 'anthropic', id: 'claude-sonnet-4-5', price: { input: 1, output: 2 } },
  { provider: 'vertex', id: 'claude-sonnet-4-5' },
])("an own price and a reseller's have the maker's fee: $provider", (choice) => {
  expect(priceOf(choice, DAY).webSearch).toBe(10)
})
