import { buffer } from 'node:stream/consumers'
import { plural } from '../../base/format'
import { type IncomingResponse, sendRequest } from '../../net/send-request'
import { type Content, textContent, textOf } from '../../base/content'
import { BadArguments, checkHost, type HttpAnswer, type HttpRequest, httpRequest } from './http-request'
import { errorResult, isModelImage, type RunTool, type ToolResult } from '../tool'
import { reasonOf } from '../../base/input-error'
import type { Secrets } from '../config/secret-references'

const MAX_MEGABYTES = 10
const MAX_REDIRECTS = 5

/** Is asked before each request and each redirect, and throws to refuse it. */
export type HeadersFor = (url: URL, own: Headers) => Headers

async function contentOf(response: IncomingResponse): Promise<Content> {
  const bytes = await buffer(response.body)
  const mediaType = response.headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? 'unknown type'
  if (isModelImage(mediaType)) return [{ type: 'image', mediaType, base64: bytes.toString('base64') }]
  if (bytes.includes(0)) return textContent(`[${plural(bytes.length, 'byte')} of ${mediaType}, not text]`)
  return textContent(new TextDecoder().decode(bytes))
}

async function send(
  { url, ...init }: HttpRequest,
  headersFor: HeadersFor,
  signal: AbortSignal,
  redirects = 0,
): Promise<ToolResult> {
  const response = await sendRequest(url, { ...init, headers: headersFor(url, init.headers), signal }, MAX_MEGABYTES)
  const { status } = response
  const location = [301, 302, 303, 307, 308].includes(status) && response.headers.location
  if (location) {
    response.discard()
    const next = new URL(location, url)
    if (next.origin !== url.origin)
      return errorResult('redirect_refused', `The server redirected to another origin, ${next.origin}.`)
    if (redirects === MAX_REDIRECTS)
      return errorResult('redirect_refused', `The server redirected more than ${MAX_REDIRECTS} times.`)
    const becomesGet = status === 303 || (status < 303 && init.method === 'POST')
    return send(
      { ...init, url: next, ...(becomesGet && { method: 'GET', body: undefined }) },
      headersFor,
      signal,
      redirects + 1,
    )
  }

  const content = await contentOf(response)
  const statusLine = `HTTP ${status} ${response.statusText}`.trim()
  if (status >= 300) return errorResult(`http_${status}`, textOf(content) || statusLine)
  return { content: content.some((part) => part.type !== 'text' || part.text) ? content : textContent(statusLine) }
}

export function httpTool(
  name: string,
  answer: HttpAnswer,
  secrets: Secrets,
  headersFor: HeadersFor = (_, own) => own,
): RunTool {
  checkHost(name, answer.url)
  return async (args, { signal }) => {
    try {
      return await send(httpRequest(answer, args, secrets), headersFor, signal)
    } catch (error) {
      if (error instanceof BadArguments) return errorResult('invalid_arguments', error.message)
      throw new Error(`The request failed: ${reasonOf(error)}`, { cause: error })
    }
  }
}
