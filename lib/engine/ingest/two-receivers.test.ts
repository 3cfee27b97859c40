import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { genAiSpans, otlpOf } from '../../import/samples.test-support'
import { projectEngine, requestContext } from '../engine'
import { testEngine } from '../runs/runs.test-support'
import { ingestOtlp } from './ingest'

/** Another engine on the same database, with a memory of its own. Each of its writes first waits for `beforeWrite`. */
async function receiver({ storage, store }, beforeWrite) {
  const held =
    (write) =>
    async (...given) =>
      beforeWrite(write).then(() => write(...given))
  const { conversations } = store
  const own = {
    ...store,
    put: held(store.put),
    append: held(store.append),
    conversations: { ...conversations, save: held(conversations.save), markBuilt: held(conversations.markBuilt) },
  }
  const shared = { ...storage, isShared: true, project: async () => own }
  return requestContext(await projectEngine(shared, 'default'))
}

const send = (to, spans) => ingestOtlp(to, otlpOf(spans))

async function storedRuns({ store }) {
  const heads = await Promise.all((await store.ids({})).map((id) => store.listing(id)))
  return heads.map(({ modelCalls, toolCalls, turns, costUsd }) => ({ modelCalls, toolCalls, turns, costUsd }))
}

const inSession = (trace) =>
  genAiSpans.map((span) => ({
    ...span,
    traceId: String(trace).repeat(32),
    attributes: [...span.attributes, { key: 'session.id', value: { stringValue: 'one' } }],
  }))

test('two processes that take a session’s spans at once end with the run that one would make', async () => {
  const spans = [1, 2].flatMap(inSession)
  const { engine: alone } = await testEngine()
  await send(alone, spans)
  const expected = await storedRuns(alone)
  expect(expected).toMatchObject([{ modelCalls: 4, toolCalls: 2 }])

  const orders = fc.shuffledSubarray(spans, { minLength: spans.length })
  const { engine } = await testEngine()
  for (const [order, waits] of fc.sample(fc.tuple(orders, fc.infiniteStream(fc.nat(12))), { seed: 4, numRuns: 5 })) {
    async function wait() {
      for (let left = waits.next().value; left > 0; left--) await setImmediate()
    }
    const both = [await receiver(engine, wait), await receiver(engine, wait)]
    await Promise.all(
      both.map(async (to, side) => {
        for (const span of order.filter((_, index) => index % 2 === side))
          expect(await send(to, [span])).toEqual({ rejected: 0, problems: [] })
      }),
    )
    expect(await storedRuns(engine)).toEqual(expected)
    await Promise.all(both.map((each) => each.close()))
    await engine.store.deleteRuns(await engine.store.ids({}))
  }
})

test('a run that was built slowly does not replace the one that later spans made', async () => {
  const { engine } = await testEngine()
  const [, first, tool, second] = genAiSpans
  const other = await receiver(engine, async () => {})
  let overtaking
  const slow = await receiver(
    engine,
    async (write) => write === engine.store.put && (overtaking ??= send(other, [second])),
  )
  await send(slow, [first, tool])
  await Promise.all([slow.close(), other.close()])
  expect(await storedRuns(engine)).toMatchObject([{ modelCalls: 2, toolCalls: 1 }])
})
