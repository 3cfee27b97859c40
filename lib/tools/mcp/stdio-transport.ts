import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { deserializeMessage, type JSONRPCMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client'
import { InputError } from '../../base/input-error'
import type { CommandServer } from '../../scenario/tool'
import { MAX_MESSAGE_MEGABYTES, type ServerLog } from './server-log'
import { spawnTree } from './process-tree'

/** How long a server has to end by itself once its input is closed. */
const GRACE_MS = 500

const withHome = (text: string) => text.replace(/^~(?=$|[/\\])/, homedir)

/** The official transport ends only its own child, and not the server that `npx` started below it. */
export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** Why the server ended, unless we ended it. */
  ending?: string
  private tree?: ReturnType<typeof spawnTree>
  private closing?: Promise<void>
  private line = ''

  constructor(
    private readonly server: CommandServer,
    private readonly folder: string,
    private readonly log: ServerLog,
  ) {}

  async start(): Promise<void> {
    const { command, args, env, cwd = '.' } = this.server
    const folder = resolve(this.folder, withHome(cwd))
    if (!existsSync(folder)) throw new InputError(`its working folder ${folder} does not exist`)
    const own = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, withHome(value)]))
    this.log.restart()
    this.tree = spawnTree(withHome(command), args.map(withHome), folder, own)
    const { child } = this.tree
    child.stdout?.setEncoding('utf8').on('data', (text: string) => this.read(text))
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.log.addStderr(text))
    // A write to a server that has died fails, and `close` reports that.
    child.stdin?.on('error', () => {})
    child.on('error', (error) => (this.ending ??= `could not be started (${error.message})`))
    child.on('exit', (code, signal) => {
      if (!this.closing) this.ending ??= signal ? `was ended by ${signal}` : `exited with code ${code}`
      // Its last output is still in the pipes, which a process that it started may hold open.
      void delay(GRACE_MS, null, { ref: false }).then(() => this.close())
    })
    child.on('close', () => void this.close())
    await once(child, 'spawn').catch((error: NodeJS.ErrnoException) => {
      const reason =
        error.code === 'ENOENT'
          ? 'was not found. Install it, or give its full path'
          : `could not be started (${error.code})`
      throw new InputError(`the program ${command} ${reason}`)
    })
  }

  private read(text: string): void {
    const [first = '', ...others] = text.split('\n')
    const lines = [this.line + first, ...others]
    this.line = lines.pop() ?? ''
    for (const line of lines) this.deliver(line.trim())
    if (this.line.length <= MAX_MESSAGE_MEGABYTES * 2 ** 20) return
    this.ending = `sent a message larger than ${MAX_MESSAGE_MEGABYTES} MB`
    this.line = ''
    this.tree?.child.stdout?.destroy()
    void this.close()
  }

  private deliver(line: string): void {
    let message: JSONRPCMessage
    try {
      // A server that prints without a newline puts that text in front of the next message.
      message = deserializeMessage(line.slice(line.indexOf('{')))
    } catch {
      if (line) this.log.add('junk', line)
      return
    }
    this.onmessage?.(message)
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.closing) throw new Error('Connection closed')
    this.tree?.child.stdin?.write(serializeMessage(message))
  }

  close(): Promise<void> {
    this.closing ??= Promise.resolve().then(async () => {
      this.onclose?.()
      if (!this.tree) return
      const { child, exited, kill } = this.tree
      child.stdin?.end()
      await Promise.race([exited, delay(GRACE_MS, null, { ref: false })])
      await Promise.all([kill(), exited])
      for (const pipe of child.stdio) pipe?.destroy()
    })
    return this.closing
  }
}
