import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { InputError } from '../text/input-error'
import type { Engine } from './engine'
import { FOREIGN, isForeign, TRACES_PATH } from './foreign'
import { accessToken, ingestToken } from './home'
import { ingestSpans } from './ingest'
import { logFailure } from './log-failure'
import { decodeOtlp, encodeOtlp, type Encoding, JSON_TYPE, PROTOBUF, TooLargeError } from './otlp-wire'
import { readBody } from './read-body'
import { hasToken } from './route'

const MAX_MEBIBYTES = 64
const MAX_BYTES = MAX_MEBIBYTES * 2 ** 20

/** HTTP status → the code of a google.rpc.Status. Any other is 3, an invalid argument. */
const CODES: Record<number, number> = { 401: 16, 403: 7, 413: 8, 503: 14 }

const NO_TOKEN =
  'This needs the ingest token as a bearer token. The Runs page shows the OTEL_EXPORTER_OTLP_TRACES_HEADERS line to copy.'

const tooLarge = () =>
  new TooLargeError(
    `The request is larger than ${MAX_MEBIBYTES} MiB unpacked. Send smaller batches: lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE.`,
  )

async function bytesOf(request: Request, isGzip: boolean): Promise<Uint8Array> {
  if (Number(request.headers.get('content-length')) > MAX_BYTES) throw tooLarge()
  const bytes = await readBody(request, MAX_BYTES, tooLarge)
  if (!isGzip) return bytes
  return promisify(gunzip)(bytes, { maxOutputLength: MAX_BYTES }).catch((error: unknown) => {
    throw error instanceof RangeError
      ? tooLarge()
      : new InputError('The body is not whole gzip, though Content-Encoding says it is.')
  })
}

/** Answers an OTLP/HTTP export request, in the encoding that it came in. */
export async function receiveTraces(request: Request, engine: () => Promise<Engine>): Promise<Response> {
  const header = (name: string) => request.headers.get(name)?.split(';')[0]?.trim().toLowerCase()
  const [type, packing = 'identity'] = [header('content-type'), header('content-encoding')]
  const encoding: Encoding = type === PROTOBUF ? PROTOBUF : JSON_TYPE
  const refuse = (status: number, message: string, headers = {}) =>
    new Response(encodeOtlp('Status', { code: CODES[status] ?? 3, message }, encoding), {
      status,
      headers: { 'content-type': encoding, ...headers },
    })

  try {
    if (isForeign(Object.fromEntries(request.headers), TRACES_PATH)) return refuse(403, FOREIGN.error)
    if (!hasToken(request, ingestToken()) && !hasToken(request, accessToken()))
      return refuse(401, NO_TOKEN, { 'www-authenticate': 'Bearer' })
    if (type !== encoding) return refuse(415, `Set Content-Type to ${PROTOBUF} or ${JSON_TYPE}.`)
    if (!/^(gzip|identity|none|)$/.test(packing)) return refuse(415, 'Compress with gzip, or not at all.')

    const body = decodeOtlp('Request', await bytesOf(request, packing === 'gzip'), encoding)
    const { rejected, problems } = await ingestSpans(await engine(), body)
    const partialSuccess = { rejectedSpans: String(rejected), errorMessage: problems.join(' ') }
    return new Response(encodeOtlp('Response', problems.length > 0 ? { partialSuccess } : {}, encoding), {
      headers: { 'content-type': encoding },
    })
  } catch (error) {
    if (error instanceof InputError) return refuse(error instanceof TooLargeError ? 413 : 400, error.message)
    // A busy database or a full disk may pass, and sending spans again does no harm.
    return refuse(503, `Turnscope failed: ${logFailure(error)}`, { 'retry-after': '2' })
  }
}
