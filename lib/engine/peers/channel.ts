import { LRUCache } from 'lru-cache'
import type { Storage } from '../../store/storage'
import { newId } from '../lease'

export type Wire = Pick<Storage, 'notify' | 'listen'>

/** PostgreSQL takes 8,000 bytes in a notification. A batch goes as base64, so it can be cut anywhere. */
const PART = /.{1,7600}/g
/** The rest after a batch, in which the next one gathers. */
const REST_MS = 20

/**
 * Carries lines of any length to the other channels with this `topic`. Lines that wait together go as one batch, cut into
 * as many notifications as it needs. A batch that loses a part is dropped whole.
 */
export function openChannel(wire: Wire, topic: string, receive: (line: string) => void) {
  const self = newId()
  const waiting = new Set<string>()
  const partial = new LRUCache<string, { left: number; text: string }>({ max: 100 })
  let timer: NodeJS.Timeout | undefined

  const stop = wire.listen((payload) => {
    const [head = '', about, sender = '', first, left] = /^(\S+) (\w+) ([01]) (\d+) /.exec(payload) ?? []
    if (about !== topic || sender === self) return
    const before = first === '1' ? { left: Number(left) + 1, text: '' } : partial.get(sender)
    partial.delete(sender)
    if (before?.left !== Number(left) + 1) return
    const text = before.text + payload.slice(head.length)
    if (left !== '0') partial.set(sender, { left: Number(left), text })
    else for (const line of Buffer.from(text, 'base64').toString().split('\n')) receive(line)
  })

  function flush(): void {
    const batch = Buffer.from([...waiting].join('\n')).toString('base64')
    const parts = batch.match(PART) ?? []
    for (const [index, part] of parts.entries())
      wire.notify(`${topic} ${self} ${Number(index === 0)} ${parts.length - index - 1} ${part}`)
    waiting.clear()
    timer = parts.length > 0 ? setTimeout(flush, REST_MS) : undefined
  }

  return {
    /** A line that is waiting already is not sent twice. */
    send(line: string): void {
      waiting.add(line)
      timer ??= setTimeout(flush)
    },
    close(): void {
      stop()
      flush()
    },
  }
}
