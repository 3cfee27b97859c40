import { createHmac, randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { join } from 'node:path'

export interface RunningServer {
  link: string
  host: string
  port: number
  pid: number
  buildId: string
}

const CHALLENGE = 'x-turnscope-challenge'
const PROOF = 'x-turnscope-proof'

const proofOf = (secret: string, challenge: string) => createHmac('sha256', secret).update(challenge).digest('hex')

function serversFolder(home: string): string {
  const folder = join(home, 'servers')
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return folder
}

/** Notes this process in the data folder until it exits. The listener returned lets `findRunning` recognise it. */
export function announce(home: string, server: RunningServer, listener: RequestListener): RequestListener {
  const secret = randomUUID()
  const file = join(serversFolder(home), `${server.pid}.json`)
  writeFileSync(file, JSON.stringify({ server, secret }), { mode: 0o600 })
  process.once('exit', () => rmSync(file, { force: true }))
  return (request, response) => {
    const challenge = request.headers[CHALLENGE]
    if (typeof challenge === 'string') response.writeHead(204, { [PROOF]: proofOf(secret, challenge) }).end()
    else listener(request, response)
  }
}

/**
 * A server that was killed leaves its note behind, and anything may have its port by now. A link holds the token, so
 * it is given out only for a server that proves it knows the note's secret.
 */
async function verified(file: string): Promise<RunningServer> {
  const { server, secret }: { server: RunningServer; secret: string } = JSON.parse(readFileSync(file, 'utf8'))
  if (!isAlive(server.pid)) {
    rmSync(file)
    throw new Error(`Process ${server.pid} has ended.`)
  }
  const challenge = randomUUID()
  const response = await fetch(new URL('/', server.link), {
    method: 'HEAD',
    headers: { [CHALLENGE]: challenge },
    redirect: 'manual',
    signal: AbortSignal.timeout(3000),
  })
  if (response.headers.get(PROOF) !== proofOf(secret, challenge)) throw new Error(`A stranger has port ${server.port}.`)
  return server
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** The servers that are running for this data folder. */
export async function findRunning(home: string): Promise<RunningServer[]> {
  const folder = serversFolder(home)
  const results = await Promise.allSettled(readdirSync(folder).map((name) => verified(join(folder, name))))
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
}
