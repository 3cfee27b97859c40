import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { importTrace } from '../../engine/imports/import-trace'
import { requestContext } from '../../engine/engine'
import { sampleRun } from '../../engine/runs/sample-run.test-support'
import { genAiModel, genAiSpans, otlpOf, span } from '../../import/samples.test-support'
import { CLAUDE_FILES, jsonLines, MAIN } from '../../import/sessions/sessions.test-support'
import { sharedEngine } from '../shared-engine'
import { useTeamServer, withToken } from './team.test-support'

useTeamServer()

async function pair() {
  const project = randomUUID()
  return [await withToken('Ada', 'member', project), await withToken('Ben', 'member', project)]
}

const JSON_BODY = { 'content-type': 'application/json' }
const send = (who, body, route = 'POST /api/imports') => who.ask(route, Buffer.from(body), JSON_BODY)
const runsOf = async (who) => (await who.ask(`GET /api/runs?owner=${who.person}`)).runs
const stepsOf = async (who) =>
  Promise.all(
    (await runsOf(who)).map(async ({ id }) => {
      const lines = (await (await who.raw(`GET /api/runs/${id}/events`)).text()).trim().split('\n')
      return [id, ...lines.map((line) => JSON.parse(line).type)]
    }),
  )
const tokensOf = async (who) => (await who.ask('GET /api/runs/spend?by=model')).total

const chat = (...texts) => JSON.stringify(texts.map((content, n) => ({ role: n % 2 ? 'assistant' : 'user', content })))
const spans = (some) => JSON.stringify(otlpOf(some))
const inSession = (trace, n) =>
  spans([span(`m${n}`, '', n, n + 1, { ...genAiModel(n), 'session.id': 'demo' }, { traceId: trace.repeat(32) })])
const { events } = await sampleRun({ calls: [{}] })
const runFile = (events) => JSON.stringify({ format: 'turnscope-run', version: 1, id: 'shared', events })
const SUB_AGENT = CLAUDE_FILES['one/subagents/agent-a1.jsonl']

/** A file, and one that adds to its run. */
const GROWTH = {
  'a chat': [chat('Hi', 'Hello'), chat('Hi', 'Hello', 'Why?', 'So.')],
  'a session': [jsonLines(MAIN.slice(0, 5)), jsonLines(MAIN)],
  'a session’s sub-agent': [jsonLines(MAIN), SUB_AGENT],
  'a sub-agent’s session': [SUB_AGENT, jsonLines(MAIN)],
  'a file of spans': [spans(genAiSpans.slice(0, 2)), spans(genAiSpans)],
  'a live trace': [spans(genAiSpans.slice(0, 2)), spans(genAiSpans.slice(2)), 'POST /v1/traces'],
  'a live session': [inSession('a', 1), inSession('b', 3), 'POST /v1/traces'],
  'a run file': [runFile(events.slice(0, 4)), runFile(events)],
}

test.for(Object.keys(GROWTH))('%s grows for the person who sent it, and not for a teammate', async (kind) => {
  const [[ada, ben], [first, more, route]] = [await pair(), GROWTH[kind]]
  await send(ada, first, route)
  const before = await stepsOf(ada)
  await send(ben, more, route)
  await send(ben, more, route)
  expect([await stepsOf(ada), (await runsOf(ben)).length]).toEqual([before, 1])
  await send(ada, more, route)
  const after = await stepsOf(ada)
  expect([after.length, after[0].length > before[0].length]).toEqual([1, true])
})

test.for(Object.keys(GROWTH))('%s that is nobody’s grows for anyone', async (kind) => {
  const [[ada], [first, more, route]] = [await pair(), GROWTH[kind]]
  await importTrace(requestContext(await sharedEngine(ada.project)), [Buffer.from(first)])
  await send(ada, more, route)
  expect((await ada.ask('GET /api/runs')).runs).toHaveLength(1)
})

test.for([jsonLines(MAIN), spans(genAiSpans)])('a file that two people import is billed once (%#)', async (file) => {
  const [ada, ben] = await pair()
  await send(ada, file)
  const once = await tokensOf(ada)
  await send(ben, file)
  expect(once.tokens).toBeGreaterThan(0)
  expect(await tokensOf(ada)).toMatchObject({ tokens: once.tokens, usd: once.usd, runs: 2 })
})
