import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { sse } from '../../e2e/support/mock-provider'
import { textOf } from '../base/content'
import { argsOf } from '../trace/reply'
import { modelName } from '../scenario/model'
import { TOOL_NAME } from './request/legal-names'
import { bodyOf, CHOICES, context, mocked, observed, readBody, tool, user } from './provider.test-support'

const corpus = process.env.TURNSCOPE_CORPUS
const filesIn = (folder: string) =>
  corpus
    ? readdirSync(join(corpus, folder), { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'))
    : ['no corpus']
const read = (folder: string, file: string) => JSON.parse(readFileSync(join(corpus, folder, file), 'utf8'))

const PROVIDER_OF = { 'openai-responses': 'openai', gemini: 'google' }
const ERRORS = {
  '401': ['key', false],
  'bad-key': ['key', false],
  'insufficient-quota': ['balance', false],
  '429-retry-after': ['rate-limit', true, 1000],
  '429-retry-info': ['rate-limit', true, 48_000],
  'tool-use-failed': ['reply', true],
  context: ['context', false],
}

/** A recording that was not streamed, as the stream that would have carried it. */
function asStream({ path, status, contentType, body }): string {
  if (status !== 200 || contentType.includes('event-stream')) return body
  const whole = JSON.parse(body)
  if (path.endsWith('/completions'))
    return sse([{ ...whole, choices: whole.choices.map((choice) => ({ ...choice, delta: choice.message })) }])
  if (!path.endsWith('/responses')) return sse([whole].flat())
  return sse([
    { type: 'response.created', response: { ...whole, usage: null } },
    ...whole.output.flatMap((item, output_index) => [
      { type: 'response.output_item.added', output_index, item },
      ...(item.content ?? []).map(({ text }) => ({
        type: 'response.output_text.delta',
        item_id: item.id,
        delta: text,
      })),
      { type: 'response.output_item.done', output_index, item },
    ]),
    { type: 'response.completed', response: whole },
  ])
}

/** Each signature in a stream, as last given. */
function signaturesIn(stream: string): string[] {
  const lines = stream.split('\n').filter((line) => !/"response\.(output_item\.added|completed|incomplete)"/.test(line))
  const found = lines.join('').matchAll(/"(?:signature|thoughtSignature|encrypted_content|data)": ?("[^"]+")/g)
  return [...found].map((match) => JSON.parse(match[1]))
}

describe.skipIf(!corpus)('recorded provider traffic', () => {
  test.for(filesIn('wire'))('%s', async (file) => {
    const { exchanges, expect: expected } = read('wire', file)
    const [folder, name] = file.split(/[/\\]/)
    const provider = folder === 'compatible' ? name.split('-')[0] : (PROVIDER_OF[folder] ?? folder)
    const id = exchanges[0].request?.model ?? /models\/(.*):/.exec(exchanges[0].path)?.[1] ?? 'unrecorded'
    const { ask, choice } = await mocked({ provider, id }, (_, index) => {
      const { status, retryAfter } = exchanges[index]
      return { status, body: asStream(exchanges[index]), headers: retryAfter ? { 'retry-after': retryAfter } : {} }
    })
    const names = new Set<string>(expected.flatMap(({ toolCalls }) => toolCalls.map((call) => call.name)))
    const given = context(
      [user('Hello')],
      [...names].map((name) => tool(name)),
    )

    for (const [index, wanted] of expected.entries()) {
      const result = await ask(given)
      const calls = result.parts.filter((part) => part.type === 'call')
      expect(
        calls.map((call) => ({
          name: call.name,
          args: argsOf(call),
          ...((call.damage || call.rawArgs === 'null') && { rawArgs: call.rawArgs }),
        })),
      ).toEqual(wanted.toolCalls)
      expect(result.finish !== 'refusal' && textOf(result.parts).trim() !== '').toBe(wanted.text)
      expect(result.usage?.inputTokens ?? null).toBe(wanted.inputTokens)
      expect(result.usage?.outputTokens ?? null).toBe(wanted.outputTokens)
      // The corpus writes 0 for a breakdown that the provider left out, where we keep null.
      for (const key of ['cacheReadTokens', 'cacheWriteTokens', 'reasoningTokens'])
        expect(result.usage && (result.usage[key] ?? 0), key).toBe(wanted[key])
      if (name.includes('1h-write')) expect(result.usage.cacheWrite1hTokens).toBe(wanted.cacheWriteTokens)

      if (wanted.error) {
        const [kind, retryable, retryAfterMs] = Object.entries(ERRORS).find(([mark]) => name.includes(mark))?.[1] ?? [
          'request',
          false,
        ]
        expect(result.error).toEqual({
          kind,
          retryable,
          retryAfterMs,
          message: expect.stringContaining(wanted.error.slice(0, 100)),
        })
        continue
      }
      expect(result.raw.finish).toBe(wanted.finish)
      expect(result.finish).toBe(wanted.refusal ? 'refusal' : name.includes('truncated') ? 'length' : 'stop')

      given.items.push(
        ...observed(index + 1, result.parts, `${modelName(choice)} `),
        ...(calls.length ? [] : [user('Go on')]),
      )
      const next = await bodyOf(choice, given)
      const sent = readBody(next)
      expect(sent.results.map((result) => result.id)).toEqual(sent.calls.map((call) => call.id))
      expect(sent.calls.slice(sent.calls.length - calls.length)).toEqual(
        calls.map((call) => ({ id: call.id, name: call.name, args: argsOf(call) ?? { invalid_json: call.rawArgs } })),
      )
      for (const signature of signaturesIn(asStream(exchanges[index])))
        expect(JSON.stringify(next)).toContain(signature)

      const recorded = exchanges[index + 1]?.request?.messages?.findLast((message) => message.role === 'assistant')
      const ours = next.messages?.findLast((message) => message.role === 'assistant')
      if (recorded?.reasoning_details) expect(ours.reasoning_details).toEqual(recorded.reasoning_details)
      if (recorded?.reasoning_content) expect(ours.reasoning_content ?? ours.reasoning).toBe(recorded.reasoning_content)
      if (recorded?.content?.[0]?.type === 'thinking') expect(ours.content[0]).toEqual(recorded.content[0])
    }
  })
})

describe.skipIf(!corpus)('real catalogs', () => {
  test.for(filesIn('catalogs'))('%s makes a legal request on every wire', async (file) => {
    const catalog = read('catalogs', file).tools.map(({ name, inputSchema }) => tool(name, inputSchema))
    for (const choice of Object.values(CHOICES)) {
      const { tools } = readBody(await bodyOf(choice, context(undefined, catalog)))
      expect(new Set(tools.map(({ name }) => name)).size).toBe(catalog.length)
      for (const [index, { name, schema, strict }] of tools.entries()) {
        expect(name).toMatch(TOOL_NAME)
        expect(strict).toBe(choice.provider === 'openai' ? false : undefined)
        expect(schema.type).toBe('object')
        for (const key of ['$schema', 'anyOf', 'oneOf', 'allOf']) expect(schema).not.toHaveProperty([key])
        expect(Object.keys(schema.properties)).toEqual(Object.keys(catalog[index].parameters.properties))
        JSON.stringify(schema, (_, inner) => {
          if (inner?.type === 'array') expect(inner.items).toBeDefined()
          return inner
        })
      }
    }
  })
})
