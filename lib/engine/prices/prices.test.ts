import { once } from 'node:events'
import { createServer } from 'node:http'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { priceList, priceOf } from '../../cost/prices/price-of'
import { pricesInUse, setPricesInUse } from '../../cost/prices/price-list'
import { whyStaler } from '../../cost/prices/fetch-list'
import { readPublished } from '../../cost/prices/read-published'
import { summaryOf } from '../../cost/summary'
import { bytesOf, jsonLines } from '../../import/traces.test-support'
import { replay } from '../../loop/replay'
import { mocked } from '../../models/provider.test-support'
import { outsideUses } from '../../tools/outside-uses'
import { Scenario } from '../../scenario/scenario'
import { Access } from '../access-schema'
import { importTrace } from '../imports/import-trace'
import { loadRun } from '../runs/runs'
import { listRuns } from '../runs/list-runs'
import { spendOf } from '../runs/spend/spend'
import { testEngine } from '../runs/runs.test-support'
import { startRun } from '../turns/turns'
import { backfillPrices, unpricedModels } from './backfill'
import { loadPrices, refreshPrices } from './load-prices'
import { priceStatus, setOwnPrice, updatePrices } from './prices'
import { requestContext } from '../engine'

const PRICE = { input: 3, output: 15 }

async function importCall(engine, model, usage = {}) {
  const response = {
    id: `chatcmpl-0000000000000-${model}`,
    created: Date.parse('2026-12-28') / 1000,
    model,
    choices: [{ message: { role: 'assistant', content: 'ok' } }],
    usage: { prompt_tokens: 100_000, completion_tokens: 1000, ...usage },
  }
  const line = { request: { messages: [{ role: 'user', content: `Hello, ${model}` }] }, response }
  return (await importTrace(engine, bytesOf(jsonLines([line])), {})).runs[0].id
}

async function costs(engine, id) {
  const { store } = engine
  const { totals } = await store.sumRollups({}, 0)
  return {
    summary: summaryOf(id, await loadRun(engine, id)).costUsd,
    listing: (await listRuns(engine)).runs.find((run) => run.id === id).costUsd,
    unpriced: totals.unpriced,
  }
}

describe('an own price', () => {
  test('prices the imports that had none, once, and later ones', async () => {
    const { engine } = await testEngine()
    const [house, known] = [await importCall(engine, 'house-1'), await importCall(engine, 'gpt-5.6-sol')]
    expect(await unpricedModels(engine)).toEqual([{ model: 'compatible:house-1', runs: 1 }])

    expect(await setOwnPrice(engine, { model: 'House-1', price: PRICE })).toMatchObject({ pricedRuns: 1 })
    expect(await costs(engine, house)).toEqual({ summary: 0.315, listing: 0.315, unpriced: 0 })

    for (const model of ['house-1', 'gpt-5.6-sol']) await setOwnPrice(engine, { model, price: { input: 1, output: 0 } })
    const later = await importCall(engine, 'house-1-20261201')
    for (const [id, usd] of [
      [house, 0.315],
      [known, 0.53],
      [later, 0.1],
    ])
      expect((await costs(engine, id)).listing).toBe(usd)
  })

  test('with a search fee completes a cost that was only a lower bound', async () => {
    const { engine } = await testEngine()
    await setOwnPrice(engine, { model: 'house-1', price: PRICE })
    const id = await importCall(engine, 'house-1', { server_tool_use: { web_search_requests: 4 } })
    expect(await costs(engine, id)).toEqual({ summary: null, listing: null, unpriced: 1 })
    expect((await spendOf(engine, {})).total).toMatchObject({ usd: 0.315, unpriced: 1 })

    await setOwnPrice(engine, { model: 'house-1', price: { ...PRICE, webSearch: 25 } })
    expect(await costs(engine, id)).toEqual({ summary: 0.415, listing: 0.415, unpriced: 0 })
    expect((await spendOf(engine, {})).total).toMatchObject({ usd: 0.415, unpriced: 0 })
  })

  test('prices a run that was made here, which still replays', async () => {
    const { engine } = await testEngine()
    const reply = { text: 'ok', usage: { inputTokens: 1_000_000, outputTokens: 0 } }
    const { choice } = await mocked({ provider: 'compatible', id: 'house-1' }, () => reply)
    const scenario = Scenario.parse({ model: choice })
    const { id, done } = await startRun(
      requestContext(engine, Access.parse({ agreed: outsideUses(scenario) })),
      scenario,
      'Hi',
    )
    await done
    expect(await costs(engine, id)).toEqual({ summary: null, listing: null, unpriced: 1 })

    await setOwnPrice(engine, { model: 'compatible:house-1', baseUrl: 'http://127.0.0.1:1/v1', price: PRICE })
    expect((await costs(engine, id)).summary).toBeNull()
    await setOwnPrice(engine, { model: 'compatible:house-1', baseUrl: choice.baseUrl, price: PRICE })
    expect(await costs(engine, id)).toEqual({ summary: 3, listing: 3, unpriced: 0 })
    expect((await replay(await loadRun(engine, id))).difference).toBeNull()
  })

  test('is not overwritten by someone who has not seen it', async () => {
    const { engine } = await testEngine()
    const set = (version, price = PRICE) => setOwnPrice(engine, { model: 'openai:x', price, version })
    const [{ version }] = (await set(null)).own
    await expect(set(null)).rejects.toThrow('changed in another tab')
    await set(version, null)
    await set(null)
    await expect(set(version)).rejects.toThrow('changed in another tab')
  })

  test('reaches a process that is running already', async () => {
    const { engine } = await testEngine()
    const before = pricesInUse()
    await setOwnPrice(engine, { model: 'x', price: PRICE })
    setPricesInUse(before)
    await refreshPrices(engine.store)
    expect(priceOf({ provider: 'groq', id: 'x' }, 0)).toEqual({ ...PRICE, source: 'override' })
  })

  test.each([
    ['openai:gpt-4o', 'openai-chat', 'gpt-4o-2024-08-06', true],
    ['openai:gpt-4o', 'azure', 'gpt-4o', false],
    ['gpt-4o', 'openai', 'gpt-4o-mini', false],
    ['openai:house-1', 'compatible', 'house-1', true],
    ['anthropic/claude-next', 'anthropic', 'claude-next[1m]', true],
    ['ollama:qwen3:8b', 'ollama', 'qwen3:8b', true],
    ['ollama:qwen3:8b', 'compatible', 'qwen3:8b', false],
    ['qwen3:8b', 'ollama', 'qwen3:8b', false],
  ])('for %s and a call to %s:%s applies: %s', async (model, provider, id, applies) => {
    await setOwnPrice((await testEngine()).engine, { model, price: PRICE })
    expect(priceOf({ provider, id }, Date.now())?.source === 'override').toBe(applies)
  })
})

describe('an update', () => {
  const model = (id, prices = { input_mtok: 3, output_mtok: 15 }) => ({ id, match: { equals: id }, prices })
  const published = (...models) => [
    { id: 'acme', api_pattern: 'https://acme', model_match: { starts_with: 'house' }, models },
  ]
  const listOf = (date, ...models) => readPublished(JSON.stringify(published(...models)), date)

  /** An engine that has fetched a list of one model before, and a server that gives this answer. */
  async function publishing(body, { status = 200, modified = '' } = {}) {
    const server = createServer((_, response) => response.writeHead(status, { 'last-modified': modified }).end(body))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    vi.stubEnv('TURNSCOPE_PRICES_URL', `http://127.0.0.1:${server.address().port}`)
    const { engine } = await testEngine()
    await engine.store.prices.saveList(listOf(priceList().date, model('house-0')))
    await loadPrices(engine.store)
    return engine
  }
  const FRESH = JSON.stringify({ units: {}, providers: published(model('house-0'), model('house-1')) })

  test('prices the runs that had none', async () => {
    const engine = await publishing(FRESH)
    const id = await importCall(engine, 'house-1')
    expect(await updatePrices(engine)).toMatchObject({ updated: true, pricedRuns: 1, models: 2, stale: false })
    expect(await costs(engine, id)).toEqual({ summary: 0.315, listing: 0.315, unpriced: 0 })
    expect(await backfillPrices(engine)).toBe(0)
  })

  test('keeps a fresher list', async () => {
    const engine = await publishing(FRESH, { modified: 'Thu, 15 Oct 2026 10:00:00 GMT' })
    expect(await updatePrices(engine)).toMatchObject({ updated: false, models: 1 })
  })

  test.each([
    ['<html>Sign in</html>', 200, 'It is not a price list.'],
    [FRESH.slice(0, -9), 200, 'It is not a price list.'],
    [JSON.stringify(published(model('house-0', { input_mtok: -3 }))), 200, 'at 0.models.0.prices'],
    [FRESH, 503, 'It answered 503.'],
  ])('refuses %s with status %i', async (body, status, cause) => {
    const engine = await publishing(body, { status })
    await expect(updatePrices(engine)).rejects.toThrow(cause)
    expect(priceStatus().models).toBe(1)
  })

  test('tells an old copy that is served under a new date', () => {
    const changed = model('a', [
      { prices: { input_mtok: 1, output_mtok: 1 }, constraint: { start_date: '2026-12-01' } },
    ])
    const held = listOf('2026-12-28', changed, model('b'))
    expect(whyStaler(listOf('2027-01-02', changed), held)).toContain('lacks 1 model')
    expect(whyStaler(listOf('2027-01-02', model('a'), model('b')), held)).toContain('changes of 2026-12-01')
    expect(whyStaler(listOf('2027-01-02', changed, model('b')), held)).toBeUndefined()
  })

  test('gives way to the fresher list of a later release, which is stale after a month', async () => {
    const { engine } = await testEngine()
    const { date, models } = priceStatus()
    await engine.store.prices.saveList(listOf('2026-01-01', model('house-0')))
    await loadPrices(engine.store)
    const after = (days) => priceStatus(Date.parse(date) + days * 86_400_000)
    expect([after(30), after(32)]).toMatchObject([{ models, stale: false }, { stale: true }])
  })
})
