import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import { InputError, messageOf } from '../base/input-error'

export interface Listening {
  server: Server
  /** The IP address bound, also when a name was asked for. */
  address: string
  port: number
  /** How a browser on this machine reaches it. */
  origin: string
  loopback: boolean
}

export async function listen(host: string, port: number): Promise<Listening> {
  // With Node's default of 5 s, a busy server closes connections on which a request is already waiting.
  const server = createServer({ keepAliveTimeout: 120_000 })
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new InputError(explain(error, host, port))
  })
  const bound = server.address()
  if (bound === null || typeof bound === 'string') throw new Error('A TCP server has an address and a port.')
  const { address } = bound
  return { server, address, port: bound.port, origin: originOf(address, bound.port), loopback: isLoopback(address) }
}

const isLoopback = (address: string): boolean => address === '::1' || /^(::ffff:)?127\./.test(address)

function originOf(address: string, port: number): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`
}

function explain(error: NodeJS.ErrnoException, host: string, port: number): string {
  const another = 'another with --port N (0 picks a free one).'
  if (error.code === 'EADDRINUSE') return `Port ${port} is in use. Stop the program that has it, or choose ${another}`
  if (error.code === 'EACCES') return `This system does not let you use port ${port}. Choose ${another}`
  return `Cannot listen on ${host} (${messageOf(error)}). Give --host an address of this machine, or leave it out.`
}
