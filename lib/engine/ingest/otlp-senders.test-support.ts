import { readdirSync, readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { expect } from 'vitest'
import { sumOf } from '../../base/sum'
import { textOf } from '../../base/content'
import { testReceiver } from '../../http/otlp-http.test-support'
import { decodeOtlp, JSON_TYPE, PROTOBUF } from '../../import/spans/otlp-wire'

/*
 * What real SDKs' exporters sent, and what their mock model was sent and answered. docs/reference/accuracy.md has the
 * versions. In Claude Code's, its own prompts, tool descriptions and paths are replaced.
 */
const folder = new URL('otlp-fixtures/', import.meta.url)
const read = (name) => gunzipSync(readFileSync(new URL(name, folder)))

/** A sender's export requests, traces first. */
export const requestsOf = (name) =>
  readdirSync(folder)
    .filter((file) => file.startsWith(`${name}.`) && !file.includes('.model.'))
    .toReversed()
    .map((file) => {
      const [, signal, kind] = file.split('.')
      const [bytes, type] = [read(file), kind === 'json' ? JSON_TYPE : PROTOBUF]
      return { signal, bytes, type, body: decodeOtlp(signal === 'logs' ? 'LogsRequest' : 'Request', bytes, type) }
    })

export const modelSaw = (name) =>
  String(read(`${name}.model.jsonl.gz`))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** The runs that some requests give, oldest first. One with no `bytes` is sent as JSON. */
export async function received(requests) {
  const { post, runs } = await testReceiver()
  for (const { signal, bytes, body, type = JSON_TYPE } of requests) {
    const response = await post(bytes ?? body, { 'content-type': type }, signal)
    expect([response.status, await response.text()]).toEqual([200, type === JSON_TYPE ? '{}' : ''])
  }
  return (await runs()).toReversed()
}

export const countsSeen = (saw) => ({
  modelCalls: saw.length,
  toolCalls: saw.flatMap(({ calls }) => calls).length,
  inputTokens: sumOf(saw, ({ input }) => input),
  outputTokens: sumOf(saw, ({ output }) => output),
})

export const countsOf = (runs) => ({
  modelCalls: sumOf(runs, ({ summary }) => summary.modelCalls),
  toolCalls: sumOf(runs, ({ summary }) => summary.toolCalls.length),
  inputTokens: sumOf(runs, ({ summary }) => summary.usage.inputTokens),
  outputTokens: sumOf(runs, ({ summary }) => summary.usage.outputTokens),
})

export const contextsSeen = (saw) => saw.map(({ system, items }) => ({ system, items }))

export const contextsOf = (runs) =>
  runs
    .flatMap(({ run }) => run.decisions)
    .map(({ system, items, itemCount }) => ({
      system: system.text,
      items: items
        .slice(0, itemCount)
        .map(({ kind, parts, content }) => [kind.replace('observation', 'tool'), textOf(parts ?? content)]),
    }))

export const callsSeen = (saw) => saw.flatMap(({ calls }) => calls)

export const callsOf = (runs) => runs.flatMap(({ summary }) => summary.toolCalls.map(({ name, args }) => [name, args]))
