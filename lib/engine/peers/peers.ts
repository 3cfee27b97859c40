import { EventEmitter } from 'node:events'
import { newId } from '../lease'
import { openChannel, type Wire } from './channel'
import type { Notices, Questions } from './messages'

/** A question is sent again this often, which makes up for a lost message and shows that both sides are alive. */
const REPEAT_MS = 500
/** Either side gives up after this many repeats without a word from the other. */
const MOST_SILENT = 6

/** `working` says that a question has arrived. From then on it is repeated as `waiting`, without its body. */
type Envelope = [kind: keyof Notices | keyof Questions | 'working' | 'waiting' | 'reply', body: unknown, id?: string]

/** Undefined leaves the question to another process. The signal aborts once the reply is no longer wanted. */
type Responder<Kind extends keyof Questions> = (
  body: Questions[Kind]['body'],
  signal: AbortSignal,
) => Questions[Kind]['reply'] | Promise<Questions[Kind]['reply']> | undefined

export type Peers = ReturnType<typeof openPeers>

/** The other processes that serve a project. With no `wire` there are none: nothing is sent, and no question answered. */
export function openPeers(wire: Wire | undefined, project: string) {
  const heard = new EventEmitter().setMaxListeners(0)
  const channel =
    wire &&
    openChannel(wire, project, (line) => {
      const [kind, body, id]: Envelope = JSON.parse(line)
      // What follows a question is heard under its id.
      if (id && heard.emit(id, kind, body)) return
      heard.emit(kind, body, id)
    })
  const send = (...envelope: Envelope) => channel?.send(JSON.stringify(envelope))

  /** Calls `onMessage` with each message about a question, until `end` or a long silence, which calls `onSilence`. */
  function converse<Body>(id: string, onMessage: (kind: Envelope[0], body: Body) => void, onSilence: () => void) {
    const silence = setTimeout(() => {
      end()
      onSilence()
    }, REPEAT_MS * MOST_SILENT).unref()
    function end(): void {
      clearTimeout(silence)
      heard.removeAllListeners(id)
    }
    heard.on(id, (kind: Envelope[0], body: Body) => {
      silence.refresh()
      onMessage(kind, body)
    })
    return end
  }

  function on(kind: string, listener: Parameters<EventEmitter['on']>[1]): () => void {
    heard.on(kind, listener)
    return () => heard.off(kind, listener)
  }

  return {
    /** Whether other processes can tell this one of their changes. */
    isConnected: channel !== undefined,

    tell: <Kind extends keyof Notices>(kind: Kind, body: Notices[Kind]): void => send(kind, body),

    /** Gives the function that stops listening. */
    on: <Kind extends keyof Notices>(kind: Kind, listener: (body: Notices[Kind]) => void) => on(kind, listener),

    /** Undefined if no process takes the question up, if the one that did has died, or once `signal` aborts. */
    async ask<Kind extends keyof Questions>(kind: Kind, body: Questions[Kind]['body'], signal?: AbortSignal) {
      if (!channel) return undefined
      type Reply = Questions[Kind]['reply']
      const id = newId()
      let hasArrived = false
      let settle = (_?: Reply) => {}
      const reply = new Promise<Reply | undefined>((resolve) => (settle = resolve))
      const giveUp = () => settle()
      const end = converse<Reply>(id, (said, given) => (said === 'reply' ? settle(given) : (hasArrived = true)), giveUp)
      const repeat = setInterval(() => (hasArrived ? send('waiting', null, id) : send(kind, body, id)), REPEAT_MS)
      signal?.addEventListener('abort', giveUp)
      send(kind, body, id)
      return reply.finally(() => {
        end()
        clearInterval(repeat)
        signal?.removeEventListener('abort', giveUp)
      })
    },

    /** `respond` is called once for a question that it takes up, however often that is repeated. */
    answer: <Kind extends keyof Questions>(kind: Kind, respond: Responder<Kind>) =>
      on(kind, (body: Questions[Kind]['body'], id: string) => {
        const wanted = new AbortController()
        const work = respond(body, wanted.signal)
        if (work === undefined) return
        let latest: Envelope = ['working', null, id]
        const end = converse(
          id,
          () => send(...latest),
          () => wanted.abort(),
        )
        Promise.resolve(work).then((reply) => {
          latest = ['reply', reply, id]
          send(...latest)
        }, end)
      }),

    close: (): void => channel?.close(),
  }
}
