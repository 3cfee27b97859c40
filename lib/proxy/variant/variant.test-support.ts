import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { afterAll, onTestFinished } from 'vitest'
import { runSdkAgent } from '../../../e2e/clients/sdk-agent'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { callsOf } from '../../import/conversation'
import { readResponse } from '../../import/messages/exchange'
import { plainBodyOf } from '../../import/streams/fold-stream'
import { Variant } from '../../scenario/variant'
import { openStorage } from '../../store/storage'
import { forward } from '../forward'
import { startProxy } from '../start-proxy'
import { variablesOf } from '../vendors'
import { FORMATS, resultItems } from '../wires/formats'
import { requestOf, upstreamsAt } from '../wires/wires.test-support'
import { openVariantLayer } from './variant-layer'

export const longResult = (topic = 'station') =>
  Array.from({ length: 60 }, (_, line) => `Line ${line}: ${topic} ${line} reports a wind of ${line * 7} knots.`).join(
    '\n',
  )

export const OWN = { name: 'get_weather', args: { city: 'Oslo' } }
/** The mock gives it the latest handle that the model was shown. */
export const fetchOf = (args) => ({ name: 'read_result', args })
export const resultsOf = ({ items }) => items.filter(({ kind }) => kind === 'result').map(({ text }) => text)

/** A mock provider that gives its `replies` in turn, and a store, for all of a file's tests. */
export async function startRig() {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-variant-'))
  const storage = await openStorage(folder)
  const store = await storage.project()
  const replies: any[] = []
  const mock = await startMockProvider((request, index) => {
    const reply = replies.shift() ?? { text: 'Done.' }
    const result = resultsOf(request)
      .join()
      .match(/r\d{12}/g)
      ?.at(-1)
    const calls = reply.calls?.map((call) =>
      call.name === 'read_result' ? { ...call, args: { result, ...call.args } } : call,
    )
    return { usage: { inputTokens: request.raw.length, outputTokens: 10 + index, cacheReadTokens: 7 }, ...reply, calls }
  })
  afterAll(async () => {
    await Promise.all([mock.close(), storage.close()])
    rmSync(folder, { recursive: true })
  })

  /** Tests share the store, and each has its own part of it. */
  let tests = 0

  /** The variant's layer. With `restarts`, each request meets a new one, which has only the store. */
  function begin(variant, given, { restarts = false, storesLeast = false } = {}) {
    replies.splice(0, Infinity, ...given)
    mock.requests.length = 0
    const part = `${tests++} `
    const stored: Uint8Array[] = []
    const edits = {
      read: async (ids, until) =>
        new Map(
          [
            ...(await store.edits.read(
              ids.map((id) => part + id),
              until,
            )),
          ].map(([id, value]) => [id.slice(part.length), value]),
        ),
      write: (id, value, until) => (stored.push(value), store.edits.write(part + id, value, until)),
    }
    const problems: string[] = []
    const open = () =>
      openVariantLayer(Variant.parse(variant), { store: edits, storesLeast, onProblem: (text) => problems.push(text) })
    let opened = open()
    onTestFinished(() => opened.flush())
    /** What the client was sent, a reply each. */
    const received: string[] = []
    const layer = (next) => async (request) => {
      if (restarts) await opened.flush()
      if (restarts) opened = open()
      const reply = await opened.layer(next)(request)
      const place = received.push('') - 1
      async function* copied() {
        for await (const bytes of reply.body) {
          received[place] += bytes
          yield bytes
        }
      }
      return { ...reply, body: copied() }
    }

    const sent: any[] = []
    /** Sends one body through the layer. */
    const send = (wire, body, streamed = false) =>
      layer((request) => {
        sent.push(request)
        return forward({ ...request, url: new URL(request.url.pathname + request.url.search, mock.origin) })
      })(requestOf(wire, body, streamed))

    async function ask(wire, body, streamed = false) {
      await buffer((await send(wire, body, streamed)).body)
      return streamed ? plainBodyOf(received.at(-1)) : JSON.parse(received.at(-1))
    }

    async function runSdk(agent, stream, env = {}) {
      const proxy = await startProxy({ upstreams: upstreamsAt(mock.origin), layers: [layer] })
      onTestFinished(() => proxy.close())
      return runSdkAgent(agent, { ...mock.env, ...variablesOf(proxy.urls), WEATHER: longResult(), ...env }, stream)
    }

    /** A plain agent that throws on a tool that it lacks. Each call of it is one turn of its conversation. */
    function agentOn(wire, streamed = false, result = () => longResult()) {
      const format = FORMATS[wire]
      const tool = { name: 'get_weather', description: 'The weather.', parameters: { type: 'object', properties: {} } }
      const items: any[] = []
      const body = () => format.withTool({ model: 'm', [format.itemsKey]: items }, tool)
      async function turn(text) {
        items.push(wire === 'gemini' ? { role: 'user', parts: [{ text }] } : { role: 'user', content: text })
        for (;;) {
          const reply = await ask(wire, body(), streamed)
          if (reply.error) throw new Error(reply.error.message)
          items.push(...format.itemsOf(reply))
          const calls = callsOf(readResponse(reply).reply)
          if (calls.length === 0) return reply
          if (calls.some(({ name }) => name !== tool.name)) throw new Error('Unknown tool.')
          items.push(
            ...resultItems(
              wire,
              calls.map((call) => format.withText(format.resultOf(call), result())),
            ),
          )
        }
      }
      return Object.assign(turn, { items })
    }

    return { send, ask, runSdk, agentOn, received, sent, problems, stored }
  }

  return { mock, store, replies, begin }
}
