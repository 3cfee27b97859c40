import { expect, test } from 'vitest'
import { layOut } from '../../../components/state/run/layout'
import { testEngine } from './runs.test-support'
import { sampleRun } from './sample-run.test-support'
import { bestHits, searchRun } from './search-run'

async function stored(options) {
  const { engine, put } = await testEngine()
  const run = await sampleRun(options)
  await put('a', run)
  const { byId } = layOut(run, () => true)
  const steps = async (query) => (await searchRun(engine, 'a', query)).hits.map(({ step }) => byId.get(step).step.kind)
  return { engine, steps, search: (query) => searchRun(engine, 'a', query) }
}

test('gives each text’s step of the graph, in order', async () => {
  const calls = [{ tool: 'get_menu', args: { dish: 'crêpe' }, result: 'One CRÊPE (sweet) => €4' }]
  const { steps, search } = await stored({ message: 'A crepe?', calls, answer: 'Crêpes are €4.' })
  expect(await steps('crepe')).toEqual(['input', 'call', 'observe', 'decide'])
  expect([await steps('get_menu'), await steps('sweet rêp'), await steps('=>'), await steps('.*')]).toEqual([
    ['call'],
    ['observe'],
    ['observe'],
    [],
  ])
  expect((await search('crepe')).hits[2].snippet).toEqual({ before: 'One ', match: 'CRÊPE', after: ' (sweet) => €4' })
  expect(await search('')).toEqual({ hits: [], total: 0, best: null })
})

test('reads a long result to its end, also where the model was shown only the start', async () => {
  const { steps, search } = await stored({ calls: [{ result: `${'pad '.repeat(500_000)}needle` }] })
  expect(await steps('needle')).toEqual(['call'])
  expect((await search('needle')).best.snippet.before).toMatch(/^…(pad ){9}$/)
})

test('a hit from the list lands on the most words, and on a whole word before part of one', async () => {
  const { engine } = await stored({ message: 'concatenate', calls: [{ result: 'a cat' }], answer: 'cat and dog' })
  const kind = async (query) => (await bestHits(engine, ['gone', 'a'], query)).map((hit) => hit.kind)
  expect([await kind('cat'), await kind('dog cat'), await kind('concatenate mouse')]).toEqual([
    ['observation'],
    ['model'],
    ['message'],
  ])
})
