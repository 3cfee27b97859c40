import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { sumOf } from '../../base/sum'
import { textOf } from '../../base/content'
import { testReceiver } from '../../http/otlp-http.test-support'

/*
 * What real agents' exporters sent, with only a folder's name replaced, and what their mock model was sent and answered.
 * docs/reference/accuracy.md has the versions. A `bare` agent recorded no content.
 */
const folder = new URL('ingest-fixtures/', import.meta.url)
const read = (name) => readFileSync(new URL(name, folder))
const files = readdirSync(folder).filter((name) => name.endsWith('.gz'))

const SETTINGS = {
  'adk-bare': 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY',
  'adk-legacy-bare': 'ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS=true',
  'langchain-bare': 'OPENINFERENCE_HIDE_INPUTS',
  'vercel-bare': 'recordInputs',
}

async function received(file) {
  const [name, kind] = file.split('.')
  const { post, runs } = await testReceiver()
  const type = kind === 'json' ? 'application/json' : 'application/x-protobuf'
  expect((await post(read(file), { 'content-type': type, 'content-encoding': 'gzip' })).status).toBe(200)
  const stored = await runs()
  expect(stored).toHaveLength(1)
  const saw = String(read(`${name}.model.jsonl`))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return { name, saw, ...stored[0] }
}

test.each(files)('%s gives the calls and tokens that the model saw', async (file) => {
  const { name, saw, run, summary } = await received(file)
  expect(run.imported.service).toBe(name)
  expect(summary).toMatchObject({
    modelCalls: saw.length,
    stopReason: 'answered',
    toolCalls: saw
      .flatMap(({ calls }) => calls)
      .map(([name]) => ({ name, outcome: name === 'book_table' ? 'error' : 'ok' })),
    usage: {
      inputTokens: sumOf(saw, ({ input }) => input),
      outputTokens: sumOf(saw, ({ output }) => output),
      cacheReadTokens: sumOf(saw, ({ cached }) => cached),
    },
  })
  const subAgents = [...run.calls.values()].filter(({ thread }) => thread).map(({ request }) => request.name)
  expect(subAgents).toEqual(name === 'crewai' ? [] : ['translator'])
})

test.each(files.filter((file) => !file.includes('bare')))('%s gives each context word for word', async (file) => {
  const { saw, run, summary } = await received(file)
  const contexts = run.decisions.map(({ system, tools, items, itemCount }) => ({
    system: system.text,
    tools: tools.map(({ name }) => name),
    items: items
      .slice(0, itemCount)
      .map(({ kind, parts, content }) => [kind.replace('observation', 'tool'), textOf(parts ?? content)]),
  }))
  expect(contexts).toEqual(saw.map(({ system, tools, items }) => ({ system, tools, items })))
  expect(summary.toolCalls.map(({ name, args }) => [name, args])).toEqual(saw.flatMap(({ calls }) => calls))
  expect(run.imported.notes).toEqual([])
})

test.each(files.filter((file) => file.includes('bare')))(
  '%s names its setting, and invents no content',
  async (file) => {
    const { name, run, summary } = await received(file)
    expect(run.imported.notes).toEqual([expect.stringContaining(SETTINGS[name])])
    expect(summary).toMatchObject({ answer: null, toolCalls: [{ args: null, observation: null }, {}, {}, {}] })
  },
)
