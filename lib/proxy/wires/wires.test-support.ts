import { modelRequest } from '../model-request'

export const WIRES = ['chat', 'responses', 'anthropic', 'gemini'] as const

const PATHS = {
  chat: '/v1/chat/completions',
  responses: '/v1/responses',
  anthropic: '/v1/messages',
  gemini: '/v1beta/models/gemini-2.5-flash:generateContent',
}

/** A request as it reaches a layer. A text is its body as it is. */
export const requestOf = (wire, body, streamed = false) =>
  modelRequest({
    wire,
    vendor: wire === 'gemini' ? 'google' : wire === 'anthropic' ? 'anthropic' : 'openai',
    method: 'POST',
    url: new URL(
      streamed ? PATHS[wire].replace(':generateContent', ':streamGenerateContent?alt=sse') : PATHS[wire],
      'http://127.0.0.1',
    ),
    headers: [],
    signal: new AbortController().signal,
    body: Buffer.from(
      typeof body === 'string'
        ? body
        : JSON.stringify(streamed && wire !== 'gemini' ? { ...body, stream: true } : body),
    ),
    labels: {},
    edits: [],
  })

export const upstreamsAt = (origin) => ({ openai: `${origin}/v1`, anthropic: origin, google: origin })
