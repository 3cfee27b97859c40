import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { countParts, countTokens, countTool } from './count-tokens'
import { estimateInput } from './estimate-input'
import { familyOf } from './framing/family'
import { fitFramings, heldOutErrors, readSamples } from './framing/fit'
import fitted from './framing/fitted.json'
import { readRequest } from './framing/read-request'

const [system, question, result, rawArgs] = ['Be brief.', 'Weather in Oslo?', '{"sky":"clear"}', '{"city":"Oslo"}']
const parameters = { type: 'object', properties: { city: { type: 'string', description: 'Its name' } } }
const named = { name: 'weather', description: 'The weather now.' }
const { name } = named
const args = JSON.parse(rawArgs)
const parts = [{ type: 'call', name, rawArgs }]

const context = {
  system: { tokens: countTokens(system) },
  tools: [countTool({ ...named, parameters })],
  items: [
    { kind: 'user', tokens: countTokens(question) },
    { kind: 'model', tokens: countParts(parts), parts },
    { kind: 'observation', tokens: countTokens(result) },
  ],
}

const user = { role: 'user', content: question }
const REQUESTS = [
  [
    'openai-chat',
    'gpt-4o',
    {
      tools: [{ type: 'function', function: { ...named, parameters } }],
      messages: [
        { role: 'system', content: system },
        user,
        {
          role: 'assistant',
          content: null,
          tool_calls: [{ type: 'function', function: { name, arguments: rawArgs } }],
        },
        { role: 'tool', content: result },
      ],
    },
  ],
  [
    'openai',
    'gpt-5',
    {
      instructions: system,
      tools: [{ type: 'function', ...named, parameters }],
      input: [
        user,
        { type: 'function_call', name, arguments: rawArgs },
        { type: 'function_call_output', output: result },
      ],
    },
  ],
  [
    'anthropic',
    'claude-sonnet-4-6',
    {
      system: [{ type: 'text', text: system }],
      tools: [{ ...named, input_schema: parameters }],
      messages: [
        user,
        { role: 'assistant', content: [{ type: 'tool_use', name, input: args }] },
        { role: 'user', content: [{ type: 'tool_result', content: result }] },
      ],
    },
  ],
  [
    'google',
    'gemini-2.5-flash',
    {
      system_instruction: { parts: [{ text: system }] },
      tools: [{ functionDeclarations: [{ ...named, parametersJsonSchema: parameters }] }],
      contents: [
        { parts: [{ text: question }] },
        { role: 'model', parts: [{ functionCall: { name, args } }] },
        { parts: [{ functionResponse: { name, response: JSON.parse(result) } }] },
      ],
    },
  ],
]

test.each(REQUESTS)('a context and its %s request have one estimate', (provider, id, request) => {
  const { model, prompt } = readRequest(id, request)
  expect(estimateInput(prompt, model)).toBe(estimateInput(context, { provider, id }))
})

test("Anthropic's hidden prompt comes only with tools", () => {
  const model = { provider: 'anthropic', id: 'claude-sonnet-4-6' }
  expect(estimateInput(context, model) - estimateInput({ ...context, tools: [] }, model)).toBeGreaterThan(497)
})

test.each([
  ['anthropic', 'claude-3-5-sonnet-20241022', 'claude-4'],
  ['anthropic', 'claude-sonnet-4-20250514', 'claude-4'],
  ['anthropic', 'something-new', 'claude-4.7'],
  ['openrouter', 'anthropic/claude-opus-4.7', 'claude-4.7'],
  ['openai', 'gpt-6-sol', 'responses-gpt-5'],
  ['azure', 'gpt-35-turbo', 'chat-gpt-4'],
  ['compatible', 'o3-mini', 'chat-gpt-5'],
  ['google', 'gemini-flash-latest', 'gemini-2.5'],
  ['ollama', 'gpt-oss:20b', 'plain'],
])('%s:%s is framed as %s', (provider, id, family) => {
  expect(familyOf({ provider, id })).toBe(family)
})

const corpus = process.env.TURNSCOPE_CORPUS
describe.skipIf(!corpus)('on billed requests', () => {
  const samplesOf = (format) => readSamples(readFileSync(join(corpus, 'token-truth', `${format}.jsonl`), 'utf8'))
  const LIMITS = { anthropic: 0.17, gemini: 0.25, 'openai-chat': 0.12, 'openai-responses': 0.12 }

  test.each(Object.entries(LIMITS))('%s is close with each source folder held out', (format, limit) => {
    const { median, p90 } = heldOutErrors(samplesOf(format))
    expect(median).toBeLessThanOrEqual(0.02)
    expect(p90).toBeLessThanOrEqual(limit)
  })

  test('the fit gives the coefficients in use', () => {
    expect(fitFramings(Object.keys(LIMITS).flatMap(samplesOf))).toEqual(fitted)
  })
})
