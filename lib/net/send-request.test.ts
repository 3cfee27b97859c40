import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { loopback } from '../tools/loopback.test-support'
import { sendRequest } from './send-request'

const ask = (address, outgoing = {}) => sendRequest(new URL(address), { headers: new Headers(), ...outgoing }, 1)
const read = async (incoming) => String(await buffer((await incoming).body))

test('sends text as UTF-8 with its length, and lets given headers replace the usual ones', async () => {
  const host = await loopback((_, response) => response.end('ja'))
  const headers = new Headers({ 'User-Agent': 'mine' })
  expect(await read(ask(host.origin, { method: 'POST', headers, body: 'grüß 🙂' }))).toBe('ja')
  expect(host.requests).toMatchObject([{ body: 'grüß 🙂', headers: { 'content-length': '11', 'user-agent': 'mine' } }])
})

test('unpacks gzip, and counts the limit on what is unpacked', async () => {
  const { origin } = await loopback(({ url }, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(Number(url.slice(1))))),
  )
  expect(await read(ask(`${origin}/3`))).toBe('xxx')
  await expect(read(ask(`${origin}/2000000`))).rejects.toThrow('larger than 1 MB')
})

test('a body that is cut off or stopped fails, also before anyone reads it', async () => {
  let held
  const { origin } = await loopback((_, response) => (held = response).write('half'))
  const cut = await ask(origin)
  held.destroy()
  await expect(read(cut)).rejects.toThrow('aborted')

  const stop = new AbortController()
  const stopped = await ask(origin, { signal: stop.signal })
  stop.abort('why')
  await new Promise((resolve) => held.once('close', resolve))
  await expect(read(stopped)).rejects.toBe('why')
})

test('refuses an address with a login', async () => {
  const host = await loopback((_, response) => response.end())
  await expect(ask(host.origin.replace('//', '//ana:pw@'))).rejects.toThrow('may not hold a login')
  expect(host.requests).toEqual([])
})
