import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { harness, replies, stopOf } from '../loop/harness.test-support'
import { contextOf } from '../trace/context'
import { whyNoFork } from '../trace/traced'
import { forkScenario } from './fork-scenario'
import { read } from './traces.test-support'

const folder = process.env.TURNSCOPE_CORPUS && join(process.env.TURNSCOPE_CORPUS, 'traces')
const expected = folder ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : { none: {} }

// The corpus counts these by trace id. All the traces of each file have one `session.id`, and so are one conversation.
for (const file of ['otlp-genai/strands-bedrock.json', 'otlp-openllmetry/langgraph-bedrock.json'])
  if (expected[file]) expected[file].runs = 1

describe.skipIf(!folder)('real traces', () => {
  const ids = new Map()

  test.each(Object.entries<any>(expected))('%s', async (file, wanted) => {
    const { runs, notes } = await read(readFileSync(join(folder, file)))
    const sum = (of) => runs.reduce((total, each) => total + (of(each) ?? 0), 0)
    const calls = runs.flatMap(({ summary }) => summary.toolCalls)
    const tokens = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens']
    const found = {
      runs: runs.length,
      modelCalls: sum(({ summary }) => summary.modelCalls),
      modelTurnsByAdjacency: sum(({ summary }) => summary.modelCalls),
      toolCalls: calls.length,
      toolNames: calls.map(({ name }) => name),
      toolErrors: calls.filter(({ outcome, errorGuessed }) => outcome === 'error' && !errorGuessed).length,
      errorTextResults: calls.filter(({ errorGuessed }) => errorGuessed).length,
      ...Object.fromEntries(tokens.map((key) => [key, sum(({ summary }) => summary.usage?.[key])])),
    }
    const known = Object.keys(found).filter((key) => wanted[key] != null)
    expect(found).toMatchObject(Object.fromEntries(known.map((key) => [key, wanted[key]])))
    expect(notes.filter((note) => note.includes('unread'))).toEqual([])

    if (wanted.mainThread) {
      const own = runs[0].run.decisions.filter(({ iteration }) => iteration.turn.thread.depth === 0)
      expect(own.length).toBe(wanted.mainThread.modelCalls)
      expect(runs[0].run.detached.size).toBe(0)
    }
    // Only this pair is one trace in two formats.
    for (const { id } of file === 'otel-other/flat-spans.json' ? [] : runs) {
      expect(ids.get(id)).toBeUndefined()
      ids.set(id, file)
    }
  })

  test.each(Object.keys(expected))('%s is forked with the context that it had', async (file) => {
    const { run } = await read(readFileSync(join(folder, file)))
    const forkable = run.decisions.filter(({ started }) => !whyNoFork(run.events, started.seq))
    for (const decision of forkable
      .filter(({ iteration, started }) => iteration.decisions[0].started === started)
      .slice(-3)) {
      const model = replies()
      const loop = harness({ scenario: forkScenario(run, decision.started.seq), model })
      loop.run = run
      expect(stopOf(await loop.fork(decision.started.seq))).toBe('answered')
      const sent = ({ system, items }) => [
        system.text,
        items.map(({ seq }) => seq).filter((seq) => seq < decision.started.seq),
      ]
      expect(sent(model.requests[0].context)).toEqual(sent(contextOf(decision)))
    }
  })
})
