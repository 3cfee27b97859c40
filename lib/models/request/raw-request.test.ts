import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { TOOL_NAME } from './legal-names'
import {
  bodyOf,
  call,
  CHOICES,
  context,
  observation,
  observed,
  readBody,
  reply,
  tool,
  user,
} from '../provider.test-support'

const limitOf = (body) =>
  body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens ?? body.generationConfig?.maxOutputTokens

describe.for(Object.entries(CHOICES))('%s', ([wire, choice]) => {
  test('any history goes back with legal names, unique ids, object arguments and one result a call', async () => {
    const calls = fc.record({
      id: fc.constantFrom('', 'same', 'functions.add:0', 'c00001000', 'x'.repeat(99)),
      name: fc.oneof(fc.constant('add'), fc.string({ unit: 'binary' })),
      rawArgs: fc.oneof(fc.json(), fc.constantFrom('', 'null', '{"a":', '{"a":1}', '{"__proto__":{"a":1}}')),
    })
    const histories = fc.array(fc.array(calls, { maxLength: 3 }), { maxLength: 4 })
    const property = fc.asyncProperty(histories, async (replies) => {
      const items = replies.flatMap((calls, seq) =>
        observed(
          seq,
          calls.map(({ id, name, rawArgs }) => call(id, name, rawArgs)),
        ),
      )
      const sent = readBody(await bodyOf(choice, context([user('Hello'), ...items])))
      const ids = sent.calls.map(({ id }) => id)
      expect(new Set(ids).size).toBe(replies.flat().length)
      expect(sent.results.map(({ id }) => id)).toEqual(ids)
      for (const { id, name, args } of sent.calls) {
        expect(id).toMatch(/^[\w-]{1,40}$/)
        expect(name).toMatch(TOOL_NAME)
        expect(Object.prototype.toString.call(args)).toBe('[object Object]')
      }
    })
    await fc.assert(property, { seed: 1, numRuns: 40 })
  })

  test('a call with no result gets one, and a result with no call is left out', async () => {
    const items = [user('Hello'), reply(1, [call('lost')]), observation('7.0'), user('Again')]
    const { results } = readBody(await bodyOf(choice, context(items)))
    expect(results).toEqual([{ id: 'lost', content: 'No result was recorded for this call.' }])
  })

  test('nothing blank, unsigned, opaque or half an emoji is sent', async () => {
    const items = [
      user('Cut \ud83d'),
      reply(1, [{ type: 'reasoning', text: 'unsigned' }, { type: 'text', text: '\n' }, call('a')]),
      observation('1.2', [{ type: 'opaque', label: 'hidden', value: 'hidden' }]),
      reply(2, []),
      user(' '),
    ]
    const body = await bodyOf(choice, { ...context(items), system: { text: '', tokens: 0 } })
    const sent = JSON.stringify(body)
    expect(sent).not.toMatch(/unsigned|hidden|\\ud83d|"(text|output)":"(\\n| )?"|"(content|parts)":\[\]|system/)
    expect(sent.match(/\[Empty\]/g)).toHaveLength(3)
    if (wire === 'gemini') expect(sent).toContain('skip_thought_signature_validator')
  })

  test('an image reaches the model, or a note says that it cannot', async () => {
    const image = (mediaType) => ({ type: 'image' as const, mediaType, base64: 'aW1hZ2U=' })
    const sentWith = async (mediaType) =>
      JSON.stringify(
        await bodyOf(choice, context([user('Hi'), reply(1, [call('a')]), observation('1.0', [image(mediaType)])])),
      )
    expect(await sentWith('image/png')).toContain(
      wire === 'chat' || wire === 'compatible' ? 'cannot be sent' : 'aW1hZ2U=',
    )
    expect(await sentWith('image/svg+xml')).toContain('cannot be sent')
  })

  test('a closing call keeps its tools and turns their use off', async () => {
    const body = await bodyOf(choice, { ...context(), closing: true })
    expect(readBody(body).tools).toHaveLength(1)
    expect(JSON.stringify(body.tool_choice ?? body.toolConfig)).toMatch(/"none"/i)
    const bare = await bodyOf(choice, { ...context(undefined, []), closing: true })
    expect(bare.tools ?? bare.tool_choice ?? bare.toolConfig).toBeUndefined()
  })

  test('a budget only lowers the output limit', async () => {
    const limit = async (maxOutputTokens, budget) =>
      limitOf(await bodyOf({ ...choice, maxOutputTokens }, context(), budget))
    expect(await limit(undefined, 500)).toBe(500)
    expect(await limit(300, 500)).toBe(300)
    expect(await limit(9000, 8000)).toBe(8000)
    expect(await limit(undefined, 2_000_000)).toBe(wire === 'anthropic' ? 64_000 : undefined)
  })

  test('a root union and exclusive bounds make a legal schema', async () => {
    const size = { type: 'integer', exclusiveMinimum: 0 }
    const union = { $schema: 'http://json-schema.org/draft-07/schema#', anyOf: [{ properties: { size } }] }
    const body = await bodyOf(choice, context(undefined, [tool('fetch', union)]))
    expect(readBody(body).tools[0].schema).toEqual({ type: 'object', properties: { size } })
    if (wire === 'gemini') expect(body.tools[0].functionDeclarations[0]).not.toHaveProperty('parameters')
  })
})

test('a chat server gets its own odd ids back', async () => {
  const items = [user('Hi'), ...observed(1, [call('functions.add:0')], 'compatible:local address 0')]
  expect(readBody(await bodyOf(CHOICES.compatible, context(items))).calls[0].id).toBe('functions.add:0')
})

test("another model's calls suit DeepSeek and Gemini's compatible route", async () => {
  const given = context([user('Hi'), ...observed(1, [call('a')])])
  expect((await bodyOf({ provider: 'deepseek', id: 'deepseek-v4' }, given)).messages[2].reasoning_content).toBe('')
  expect(JSON.stringify(await bodyOf({ provider: 'compatible', id: 'gemini-3-flash' }, given))).toContain(
    'skip_thought',
  )
})

test('Chat Completions is never sent GPT-5.6 tools with reasoning, or over 128 tools', async () => {
  const choice = { provider: 'openai-chat', id: 'gpt-5.6', reasoning: 'high' }
  expect((await bodyOf(choice)).reasoning_effort).toBe('none')
  const tools = Array.from({ length: 129 }, (_, index) => tool(`t${index}`))
  for (const each of [choice, { provider: 'azure', id: 'gpt-4.1' }])
    await expect(bodyOf(each, context(undefined, tools))).rejects.toThrow(/at most 128 tools, and 129/)
})

test('thinking fits inside the output limit, and is off where Anthropic would refuse it', async () => {
  const choice = { ...CHOICES.anthropic, reasoning: 'high' as const, temperature: 0.2 }
  const body = await bodyOf(choice, context(), 5000)
  expect([body.max_tokens, body.thinking.budget_tokens, body.temperature]).toEqual([5000, 2500, undefined])
  expect(await bodyOf(choice, context(), 900)).toMatchObject({ max_tokens: 900, thinking: { type: 'disabled' } })
  const unsigned = context([user('Hi'), ...observed(1, [call('a')])])
  expect((await bodyOf(choice, unsigned)).thinking).toEqual({ type: 'disabled' })
})

test('reasoning is asked for where that is safe', async () => {
  const thoughts = async (id, reasoning?) =>
    (await bodyOf({ provider: 'google', id, reasoning })).generationConfig.thinkingConfig
  expect(await thoughts('gemini-2.5-flash')).toEqual({ includeThoughts: true })
  expect(await thoughts('gemini-2.5-flash', 'none')).toEqual({ thinkingBudget: 0 })
  expect(await thoughts('gemini-2.0-flash', 'high')).toBeUndefined()
  expect((await bodyOf(CHOICES.responses)).reasoning).toBeUndefined()
  expect((await bodyOf({ ...CHOICES.responses, reasoning: 'low' })).reasoning).toEqual({
    effort: 'low',
    summary: 'auto',
  })
  expect((await bodyOf({ provider: 'anthropic', id: 'claude-fable-5-1' })).thinking.display).toBe('summarized')
})

test('the cache is marked on the system prompt and the last message only', async () => {
  const given = context([user('Hi'), ...observed(1, [call('a')]), ...observed(2, [call('b')])])
  const body = await bodyOf({ ...CHOICES.anthropic, cache: '1h' }, given)
  const mark = { type: 'ephemeral', ttl: '1h' }
  expect([body.system[0].cache_control, body.messages.at(-1).content[0].cache_control]).toEqual([mark, mark])
  expect(JSON.stringify(body).match(/cache_control/g)).toHaveLength(2)
  expect(JSON.stringify(await bodyOf(CHOICES.anthropic, given))).not.toContain('cache_control')
})
