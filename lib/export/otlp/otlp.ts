import manifest from '../../../package.json'
import { numberOf, objectOf, stringOf } from '../../import/json'
import { wellFormed } from '../../models/request/sent-content'
import { formatCount, plural, preview } from '../../base/format'
import { InputError, reasonOf } from '../../base/input-error'
import { limitBody } from '../../net/limit-body'
import { proxiedFetch } from '../../net/proxy'
import type { HeadersFor } from '../../tools/http/http-tool'
import { removeSecrets } from '../../redaction/secrets'
import type { JsonObject } from '../../base/content'
import type { Run } from '../../trace/run'
import type { Attributes } from './span-drafts'
import { contextsSize } from './messages'
import { exportedRun } from '../run-file'
import { spansOf, traceIdOf } from './spans'
import { decodeOtlp, encodeOtlp, JSON_TYPE, PROTOBUF } from '../../import/spans/otlp-wire'

/** Collectors commonly refuse 4 MB. */
const BATCH_CHARACTERS = 1e6
const MOST_GIGABYTES = 2
const TIMEOUT_MS = 30_000

function valueOf(value: string | number | boolean | string[]): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(valueOf) } }
  if (typeof value === 'number')
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value }
  // Half an emoji is not UTF-8, and a backend would refuse the whole request for it.
  return typeof value === 'string' ? { stringValue: wellFormed(value) } : { boolValue: value }
}

const listed = (attributes: Attributes) =>
  Object.entries(attributes).flatMap(([key, value]) =>
    value === null || value === undefined || value === '' ? [] : { key, value: valueOf(value) },
  )

function* otlpSpans(id: string, run: Run, content: boolean, writeId = (hex: string) => hex) {
  const traceId = writeId(traceIdOf(id, run))
  for (const { spanId, parentSpanId, name, status, attributes, ...span } of spansOf(id, run, content))
    yield {
      traceId,
      spanId: writeId(spanId),
      parentSpanId: parentSpanId && writeId(parentSpanId),
      name: wellFormed(name),
      ...span,
      status: status && { ...status, message: status.message && wellFormed(status.message) },
      attributes: listed(attributes),
    }
}

const requestOf = ({ imported }: Run, spans: object[]) => ({
  resourceSpans: [
    {
      resource: { attributes: listed({ 'service.name': imported?.service ?? 'turnscope' }) },
      scopeSpans: [{ scope: { name: 'turnscope', version: manifest.version }, spans }],
    },
  ],
})

/** Each model call repeats its context, so a run of a few megabytes can fill a disk. */
function exportable(given: Run, content: boolean, everything: boolean): Run {
  const run = exportedRun(given, everything)
  const gigabytes = content ? contextsSize(run) / 1e9 : 0
  if (gigabytes <= MOST_GIGABYTES) return run
  throw new InputError(
    `OTLP repeats the whole context in each model call, so this run would take over ${formatCount(Math.floor(gigabytes))} GB, and the limit is ${MOST_GIGABYTES} GB. ` +
      'Leave out its prompts, replies and results (--no-content), or export a run file.',
  )
}

/** One export request as JSON, in pieces. A run that is too large is refused before the first. */
export const otlpFileOf = (id: string, run: Run, content = true, everything = false): Generator<string> =>
  piecesOf(id, exportable(run, content, everything), content)

function* piecesOf(id: string, run: Run, content: boolean): Generator<string> {
  const empty = JSON.stringify(requestOf(run, []))
  const inList = empty.lastIndexOf('[]') + 1
  let before = `${empty.slice(0, inList)}\n`
  for (const span of otlpSpans(id, run, content)) {
    yield before + JSON.stringify(span)
    before = ',\n'
  }
  yield `\n${empty.slice(inList)}\n`
}

export interface OtlpEndpoint {
  endpoint: string
  /** Each as "Name: value". */
  headers?: string[]
  content?: boolean
  everything?: boolean
}

function addressOf(endpoint: string): URL {
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError(
      'The endpoint must be an http or https address, such as http://localhost:6006/v1/traces. Give a key as a header.',
    )
  if (url.pathname === '/') url.pathname = '/v1/traces'
  return url
}

function headerOf(line: string): [string, string] {
  const [, name, value] = /^([\w-]+)\s*:\s*([ -~]+)$/.exec(line.trim()) ?? []
  if (name && value) return [name, value]
  throw new InputError('Write each header as "Name: value", such as "Authorization: Bearer KEY".')
}

/** Backends answer in OTLP, or with any text. */
async function answerOf(response: Response): Promise<JsonObject> {
  const bytes = new Uint8Array(await limitBody(response, 4).arrayBuffer())
  const encoding = response.headers.get('content-type')?.includes('protobuf') ? PROTOBUF : JSON_TYPE
  const message = new TextDecoder().decode(bytes)
  try {
    return { message, ...decodeOtlp(response.ok ? 'Response' : 'Status', bytes, encoding) }
  } catch {
    return { message }
  }
}

/** Why the spans were not taken, if they were not. */
async function post(url: URL, headers: Headers, body: BodyInit): Promise<string | undefined> {
  const response = await proxiedFetch(url, {
    method: 'POST',
    headers: [...headers, ['content-type', PROTOBUF]],
    body,
    // The run and its headers go only to the address that was given.
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
  const { message, partialSuccess } = await answerOf(response)
  if (!response.ok) return `it answered ${response.status} ${stringOf(message)}`
  if (response.headers.get('content-type')?.includes('html')) return 'it answered with a web page'
  const rejected = numberOf(objectOf(partialSuccess).rejectedSpans)
  return rejected
    ? `it rejected ${plural(rejected, 'span')}. ${stringOf(objectOf(partialSuccess).errorMessage)}`
    : undefined
}

/** Sends a run as OTLP over HTTP, in protobuf, which every backend takes. */
export async function sendOtlp(id: string, given: Run, to: OtlpEndpoint, headersFor: HeadersFor = (_, own) => own) {
  const { endpoint, headers: lines = [], content = true, everything = false } = to
  const url = addressOf(endpoint)
  const run = exportable(given, content, everything)
  const headers = headersFor(url, new Headers(lines.map(headerOf)))
  const address = url.origin + url.pathname
  let batch: object[] = []
  let size = 0
  let spans = 0
  async function flush(): Promise<void> {
    const problem = await post(url, headers, encodeOtlp('Request', requestOf(run, batch), PROTOBUF)).catch(reasonOf)
    const keys = [...headers.values()].flatMap((value) => value.split(' '))
    if (problem)
      throw new InputError(
        `Cannot send to ${address}: ${preview(removeSecrets(problem, { keys, shapes: true }).value, 300)}. ` +
          `${spans > 0 ? `It took ${plural(spans, 'span')} before that. ` : ''}Check that it takes OTLP over HTTP, and its headers.`,
      )
    ;[batch, size, spans] = [[], 0, spans + batch.length]
  }
  for (const span of otlpSpans(id, run, content, (hex) => Buffer.from(hex, 'hex').toString('base64'))) {
    const length = JSON.stringify(span).length
    if (size > 0 && size + length > BATCH_CHARACTERS) await flush()
    batch.push(span)
    size += length
  }
  await flush()
  return { endpoint: address, traceId: traceIdOf(id, run), spans }
}
