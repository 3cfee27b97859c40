import { expect, test } from './support/fixtures'

test('a turn can be run, followed and summarised over HTTP', async ({ api }) => {
  const started = await api('runs', { scenario: 'trip-cost', message: 'A quarter of my trip?' })
  expect(started.status).toBe(202)
  const { id } = await started.json()
  const lines = async (from: number) =>
    (await (await api(`runs/${id}/events?from=${from}`)).text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
  const events = await lines(0)
  expect(events.map(({ seq }) => seq)).toEqual([...events.keys()])
  expect(await lines(5)).toEqual(events.slice(5))
  expect(await (await api(`runs/${id}`)).json()).toMatchObject({ stopReason: 'answered', modelCalls: 3 })
  expect((await (await api('runs')).json()).runs).toMatchObject([{ id, status: 'stopped' }])
})

test('bad requests get a status and a plain cause', async ({ api }) => {
  const failure = async (...call: Parameters<typeof api>) => {
    const response = await api(...call)
    return `${response.status} ${(await response.json()).error}`
  }
  expect(await failure('runs', { scenario: 'nope', message: 'Hi' })).toMatch(/^404 There is no scenario "nope"/)
  expect(await failure('runs', { scenario: { cap: 1 }, message: 'Hi' })).toMatch(/^400 .*"cap"/)
  expect(await failure('runs', { message: ' ' })).toMatch(/^400 The message is empty/)
  expect(await failure('runs', { scenario: { model: 'openai:gpt-5' }, message: 'Hi' })).toMatch(
    /^400 OpenAI needs a key/,
  )
  expect(await failure('runs', { scenario: { servers: { x: { command: 'some-program' } } }, message: 'Hi' })).toMatch(
    /^428 .*some-program/s,
  )
  expect(await failure('runs/nope/events')).toMatch(/^404 There is no run/)
  const system = `Use ${['sk', 'proj', 'a1B2c3D4'.repeat(6)].join('-')}`
  expect(await failure('scenarios/mine', { scenario: { system } }, 'PUT')).toMatch(/^400 The scenario holds a secret/)
})
