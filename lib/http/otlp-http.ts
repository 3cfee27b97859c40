import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import { fieldOf } from '../import/json'
import { InputError, SignedOutError } from '../base/input-error'
import type { JsonObject } from '../base/content'
import { isTeam } from '../engine/team/settings'
import { failureOf } from './answer-failure'
import { hasToken } from './has-token'
import { ROUTES } from './routes'
import type { Engine } from '../engine/engine'
import { failsOriginCheck, originRefusal } from './origin-check'
import { accessToken, ingestToken } from '../engine/home'
import { ingestOtlp } from '../engine/ingest/ingest'
import { decodeOtlp, encodeOtlp, type Encoding, JSON_TYPE, PROTOBUF, TooLargeError } from '../import/spans/otlp-wire'
import { readBody } from '../net/read-body'
import { offloaded } from './worker/in-worker'
import { senderContext } from './shared-engine'
import type { Admitted } from './team/admit'

const MAX_MEBIBYTES = 64
const MAX_BYTES = MAX_MEBIBYTES * 2 ** 20

/** HTTP status → the code of a google.rpc.Status. Any other is 3, an invalid argument. */
const CODES: Record<number, number> = { 401: 16, 403: 7, 404: 5, 413: 8, 503: 14 }

const SIGNALS = {
  traces: { request: 'Request', response: 'Response', list: 'resourceSpans', rejected: 'rejectedSpans' },
  logs: { request: 'LogsRequest', response: 'LogsResponse', list: 'resourceLogs', rejected: 'rejectedLogRecords' },
} as const

export type Signal = keyof typeof SIGNALS

const noToken = (signal: Signal) =>
  `This needs the ingest token as a bearer token. The Runs page shows the OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_HEADERS line to copy.`

const tooLarge = () =>
  new TooLargeError(
    `The request is larger than ${MAX_MEBIBYTES} MiB unpacked. Send smaller batches: lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE, or for logs OTEL_BLRP_MAX_EXPORT_BATCH_SIZE.`,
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

/** Protobuf leaves an empty list out, and its JSON may write one as null. */
function checkSignal(body: JsonObject, signal: Signal): void {
  const { list } = SIGNALS[signal]
  const groups = fieldOf(body, list)
  if (groups ? !Array.isArray(groups) : Object.values(body).some((value) => value !== null))
    throw new InputError(`The body has no list of ${list}. Only ${signal} are read at /v1/${signal}.`)
}

/** Answers an OTLP/HTTP export request, in the encoding that it came in. */
export async function receiveOtlp(
  signal: Signal,
  request: Request,
  engineOf: (project?: string) => Promise<Engine>,
  inherited = (): string[] => [],
): Promise<Response> {
  const header = (name: string) => request.headers.get(name)?.split(';')[0]?.trim().toLowerCase()
  const [type, packing = 'identity'] = [header('content-type'), header('content-encoding')]
  const encoding: Encoding = type === PROTOBUF ? PROTOBUF : JSON_TYPE
  const refuse = (status: number, message: string, headers = {}) =>
    new Response(encodeOtlp('Status', { code: CODES[status] ?? 3, message }, encoding), {
      status,
      headers: { 'content-type': encoding, ...headers },
    })

  async function ingest(served: Request, { caller, secrets = [] }: Partial<Admitted> = {}): Promise<Response> {
    const names = SIGNALS[signal]
    const body = decodeOtlp(names.request, await bytesOf(served, packing === 'gzip'), encoding)
    checkSignal(body, signal)
    const context = senderContext(await engineOf(caller?.project.id), () => [...secrets, ...inherited()])
    const { rejected, problems } = await ingestOtlp({ ...context, caller }, body)
    const partialSuccess = { [names.rejected]: String(rejected), errorMessage: problems.join(' ') }
    return new Response(encodeOtlp(names.response, problems.length > 0 ? { partialSuccess } : {}, encoding), {
      headers: { 'content-type': encoding },
    })
  }

  try {
    if (failsOriginCheck(Object.fromEntries(request.headers), `/v1/${signal}`))
      return refuse(403, originRefusal().error)
    const key = `POST /v1/${signal}` as const
    const spec = ROUTES[key]
    const admitted = isTeam() ? await (await import('./team/admit')).admit(request, spec) : undefined
    if (!admitted && !hasToken(request, accessToken()) && !hasToken(request, ingestToken()))
      throw new SignedOutError(noToken(signal))
    if (type !== encoding) return refuse(415, `Set Content-Type to ${PROTOBUF} or ${JSON_TYPE}.`)
    if (!/^(gzip|identity|none|)$/.test(packing)) return refuse(415, 'Compress with gzip, or not at all.')

    const answer = async (served: Request) =>
      (await offloaded(served, spec.worker, admitted?.caller)) ?? (await ingest(served, admitted))
    return await (admitted ? admitted.serve({ key, spec }, answer) : answer(request))
  } catch (error) {
    const { status, headers, message } = failureOf(error)
    // A limit, a busy database or a full disk may pass, and sending spans again does no harm. Some exporters retry no 429.
    if (status === 409 || status === 429 || status >= 500) return refuse(503, message, { 'retry-after': '2' })
    return refuse(error instanceof TooLargeError ? 413 : status, message, headers)
  }
}
