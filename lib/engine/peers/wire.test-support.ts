import { EventEmitter } from 'node:events'

/** Stands in for LISTEN and NOTIFY, with PostgreSQL's limit. It loses the payloads for which `isLost` holds. */
export function testWire() {
  const emitter = new EventEmitter()
  const wire = {
    sent: [],
    isLost: (_payload) => false,
    notify(payload) {
      if (Buffer.byteLength(payload) >= 8000) throw new Error('payload string too long')
      wire.sent.push(payload)
      if (!wire.isLost(payload)) setImmediate(() => emitter.emit('payload', payload))
    },
    listen(receive) {
      emitter.on('payload', receive)
      return () => emitter.off('payload', receive)
    },
  }
  return wire
}
