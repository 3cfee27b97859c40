import { createHmac, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { join } from 'node:path'
import { messageOf } from '../../base/input-error'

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

const serversFolder = (home: string) => join(home, 'servers')

/** Notes this process in the data folder until it exits. The listener returned lets `findRunning` recognise it. */
export function announce(home: string, server: RunningServer, listener: RequestListener): RequestListener {
  const secret = randomUUID()
  const file = join(serversFolder(home), `${server.pid}.json`)
  try {
    mkdirSync(serversFolder(home), { recursive: true, mode: 0o700 })
    writeFileSync(file, JSON.stringify({ server, secret }), { mode: 0o600 })
  } catch (error) {
    // On a full disk the server is still needed, to delete runs.
    console.error(`Warning: a second start will not find this server. ${messageOf(error)}`)
  }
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
  const names = existsSync(folder) ? readdirSync(folder) : []
  const results = await Promise.allSettled(names.map((name) => verified(join(folder, name))))
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []))
}
