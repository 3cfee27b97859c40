import { type JsonObject, listOf, objectsOf } from '../../base/content'
import { type MaybeJson, objectOf } from '../../import/json'
import { contentWith, newId, type WireFormat, without } from './wire-format'

export const isPrompt = (message: MaybeJson): boolean =>
  objectOf(message).role === 'system' || objectOf(message).role === 'developer'

export const openaiError = (message: string): JsonObject => ({
  error: { message, type: 'invalid_request_error', param: null, code: null },
})

export const chat: WireFormat = {
  itemsKey: 'messages',
  withText: (result, text) => ({ ...result, content: contentWith(result.content, text) }),
  resultOf: ({ id }) => ({ role: 'tool', tool_call_id: id, content: '' }),
  withSystem(body, system) {
    const messages = listOf(body.messages)
    const count = Math.max(
      0,
      messages.findIndex((message) => !isPrompt(message)),
    )
    const last = objectOf(messages[count - 1])
    const prompt = { role: 'system', ...last, content: contentWith(last.content, system) }
    return { ...body, messages: [...(system ? [prompt] : []), ...messages.slice(count)] }
  },
  withTool: (body, tool) => ({ ...body, tools: [...listOf(body.tools), { type: 'function', function: { ...tool } }] }),

  replyOf(
    { reasoning, text, calls = [], id = newId('chatcmpl-'), usage: { input, output } = { input: 0, output: 0 } },
    model,
  ) {
    const asked = calls.map(({ id = newId('call_'), name, rawArgs, custom }): JsonObject =>
      custom
        ? { id, type: 'custom', custom: { name, input: rawArgs } }
        : { id, type: 'function', function: { name, arguments: rawArgs } },
    )
    const hasCalls = asked.length > 0
    const content = text || (hasCalls ? null : '')
    const message = {
      role: 'assistant',
      content,
      refusal: null,
      ...(reasoning && { reasoning_content: reasoning }),
      ...(hasCalls && { tool_calls: asked }),
    }
    return {
      id,
      object: 'chat.completion',
      created: Math.floor(Date.now() / 1000),
      model,
      choices: [{ index: 0, message, logprobs: null, finish_reason: hasCalls ? 'tool_calls' : 'stop' }],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    }
  },
  itemsOf: ({ choices }) =>
    objectsOf(objectsOf(choices)[0]?.message).map((message) =>
      without(message, 'annotations', ...(message.refusal ? [] : ['refusal'])),
    ),
  chunksOf({ choices, usage, ...fields }) {
    const head = { ...fields, object: 'chat.completion.chunk' }
    const pieces = objectsOf(choices).flatMap(({ message, index = 0, finish_reason = 'stop' }) => {
      const { tool_calls: calls, ...said } = objectOf(message)
      const deltas = [said, ...objectsOf(calls).map((call, place) => ({ tool_calls: [{ ...call, index: place }] }))]
      return [...deltas.map((delta) => ({ index, delta, finish_reason: null })), { index, delta: {}, finish_reason }]
    })
    return [
      ...pieces.map((piece) => ({ ...head, choices: [piece] })),
      ...(usage ? [{ ...head, choices: [], usage }] : []),
    ]
  },
  errorOf: openaiError,
}
