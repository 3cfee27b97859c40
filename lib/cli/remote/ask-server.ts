import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { createGzip } from 'node:zlib'
import { z } from 'zod'
import { preview } from '../../base/format'
import { InputError, reasonOf } from '../../base/input-error'
import { parseJson } from '../../base/json-path'
import { UPLOAD_TYPE } from '../../engine/remote/protocol'
import { sendRequest } from '../../net/send-request'
import type { ServerSettings } from './settings'

const MAX_ANSWER_MEGABYTES = 256
const TIMEOUT_MS = 60_000

/** The server is down, busy or out of reach, which may pass. */
export class ServerDownError extends Error {}

export function unlessDown(error: unknown): undefined {
  if (!(error instanceof ServerDownError)) throw error
}

interface Asked<Answer> {
  /** `METHOD /path`. */
  route: string
  answer: z.ZodType<Answer>
  signal?: AbortSignal
}

const Refusal = z.object({ error: z.string() })

function refusalOf({ address }: ServerSettings, status: number, answer: unknown, location = ''): Error {
  const said = preview(Refusal.safeParse(answer).data?.error ?? '', 1000)
  if (status >= 500 || status === 429 || status === 408)
    return new ServerDownError(`The server at ${address} answered ${status}. ${said}`.trim())
  if (status >= 300 && status < 400)
    return new InputError(
      `${address} redirects to ${preview(location.split('?')[0] ?? '', 200)}, and the token is not sent there. Set TURNSCOPE_SERVER to the server’s own address.`,
    )
  if (status === 401)
    return new InputError(
      `The server at ${address} does not accept TURNSCOPE_TOKEN. It is wrong or revoked, or it is an ingest token, which serves only record and proxy.`,
    )
  if (status === 413) return new InputError(`What stands in front of ${address} refuses a request this large.`)
  return new InputError(
    said
      ? `The server at ${address} refuses: ${said}`
      : `${address} does not answer as Turnscope does (status ${status}). Check TURNSCOPE_SERVER.`,
  )
}

async function send<Answer>(
  server: ServerSettings,
  { route, answer, signal }: Asked<Answer>,
  type: string,
  body?: string | Readable,
): Promise<Answer> {
  const [method, path] = route.split(' ')
  const headers = new Headers({ authorization: `Bearer ${server.token}`, 'content-type': type })
  let response, json
  try {
    response = await sendRequest(
      new URL(server.address + path),
      { method, headers, body, signal },
      MAX_ANSWER_MEGABYTES,
    )
    json = parseJson(await text(response.body))
  } catch (error) {
    const reason = signal?.aborted ? 'no answer came in time' : reasonOf(error)
    throw new ServerDownError(`Cannot reach the server at ${server.address} (${reason}).`)
  }
  const parsed = answer.safeParse(json)
  if (response.status === 200 && parsed.success) return parsed.data
  throw refusalOf(server, response.status, json, response.headers.location)
}

/** Follows no redirect, so the token goes to no other address. */
export const askServer = <Answer>(server: ServerSettings, asked: Asked<Answer>, body?: object): Promise<Answer> =>
  send(
    server,
    { ...asked, signal: asked.signal ?? AbortSignal.timeout(TIMEOUT_MS) },
    'application/json',
    body && JSON.stringify(body),
  )

export interface Upload<Line, Answer> {
  write(line: Line): Promise<void>
  end(): Promise<Answer>
}

/** Sends JSON Lines as they are written, so that the server stores some while more are made. */
export function openUpload<Line, Answer>(server: ServerSettings, asked: Asked<Answer>): Upload<Line, Answer> {
  const gzip = createGzip({ level: 1 })
  const answer = send(server, asked, UPLOAD_TYPE, gzip)
  const answered = new AbortController()
  const onAnswer = () => answered.abort()
  answer.then(onAnswer, onAnswer)
  return {
    async write(line) {
      if (gzip.write(`${JSON.stringify(line)}\n`) && !answered.signal.aborted) return
      await once(gzip, 'drain', { signal: answered.signal }).catch(() => answer)
    },
    end() {
      gzip.end()
      return answer
    },
  }
}
