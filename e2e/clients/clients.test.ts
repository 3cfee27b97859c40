// Run by `npm run clients`, which installs the clients and cuts off the network.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ANSWER, CASES } from './cases'
import { startCase } from './start-case'

test.for(CASES.map((each) => [each.name, each]))('%s', async ([, given]) => {
  const { command, calls, retries = 0, readsNote } = given
  const { folder, mock, homeFiles, turnscope } = await startCase(given)
  const file = join(folder, 'recording.json')

  const recorded = await turnscope('laptop', ['record', '--json', '--out', file, '--', ...command], mock.env)
  expect(recorded.status, recorded.said).toBe(0)
  for (const [path, text] of homeFiles) expect(readFileSync(join(recorded.home, path), 'utf8')).toBe(text)
  expect(readFileSync(file, 'utf8')).not.toContain('made-up-')

  const { runs } = JSON.parse(recorded.stdout)
  const { modelCalls, ...usage } = mock.totals()
  expect
    .soft(runs)
    .toMatchObject([
      { stopReason: 'answered', answer: ANSWER, modelCalls: modelCalls + retries, modelRetries: retries, usage },
    ])
  const { events } = JSON.parse((await turnscope('laptop', ['export', runs[0].id])).stdout)
  const started = new Set(events.filter(({ type }) => type === 'call-started').map(({ call }) => call))
  const places = events
    .filter(({ type }) => type === 'model-replied')
    .map(({ thread }) => (thread === undefined ? 0 : started.has(thread) ? 1 : 2))
  expect.soft([0, 1, 2].map((place) => places.filter((each) => each === place).length)).toEqual(calls)

  const seen = mock.requests.length
  for (const [place, source] of [
    ['ci', file],
    ['laptop', runs[0].id],
  ]) {
    const replayed = await turnscope(place, ['replay', source, '--', ...command])
    expect.soft(replayed.status, replayed.said).toBe(0)
    expect.soft(replayed.said).toContain(ANSWER)
  }
  if (readsNote) {
    const changed = await turnscope('ci', ['replay', file, '--', ...command], {}, 'Rain in Oslo.')
    expect.soft(changed.status).toBe(1)
    expect.soft(changed.stdout).toMatch(/^- .*Snow in Oslo.*\n\+ .*Rain in Oslo/m)
  }
  expect(mock.requests.length).toBe(seen)
})
