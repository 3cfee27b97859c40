import fc from 'fast-check'
import { expect, test } from 'vitest'
import { textOf } from '../../base/content'
import { BadArguments, httpRequest } from './http-request'
import { httpTool } from './http-tool'
import { loopback } from '../loopback.test-support'

const secrets = (name) => ({ KEY: 'k&y' })[name]
const answer = (url, method = 'GET', headers = {}) => ({ kind: 'http', url, method, headers })
const request = (path, args, method?) => httpRequest(answer(`https://api.test${path}`, method), args, secrets)

async function ask(url, args = {}, method?) {
  const result = await httpTool(
    't',
    answer(url, method, { 'X-Key': '${KEY}' }),
    secrets,
  )(args, { signal: new AbortController().signal })
  return { ...result, text: textOf(result.content) }
}

test.each([
  ['/users/{id}', { id: 'a/b c?#' }, '/users/a%2Fb%20c%3F%23'],
  ['/find?q={q}&page={page}', { q: 'a&b=c' }, '/find?q=a%26b%3Dc'],
  [
    '/find',
    { tag: ['a', 'b'], on: true, none: null, deep: { a: 1 } },
    '/find?tag=a&tag=b&on=true&deep=%7B%22a%22%3A1%7D',
  ],
  ['/find?key=${KEY}&q={q}', { q: '${KEY}' }, '/find?key=k%26y&q=%24%7BKEY%7D'],
  ['/page/{n}', { n: 0 }, '/page/0'],
])('%s is filled in', (path, args, url) => {
  expect(request(path, args).url.href).toBe(`https://api.test${url}`)
})

test.each([
  ['/a/{id}', { id: '..' }],
  ['/a/{id}', { id: '../admin' }],
  ['/a/{id}', { id: 'x\\..' }],
  ['/a/{id}', { id: '' }],
  ['/a/{constructor}', {}],
  ['/a/{x}{y}', { x: '.', y: '.' }],
  ['/a?user=ana', { user: 'ben' }],
])('%s refuses %j', (path, args) => {
  expect(() => request(path, args)).toThrow(BadArguments)
})

test('no argument changes the origin or the shape of the path', () => {
  const value = fc.array(
    fc.oneof(fc.constantFrom('.', '..', '/', '\\', '%2e', '@', '?', '#', '\t', '\ud800'), fc.string()),
  )
  const holds = fc.property(value, (parts) => {
    try {
      expect(request('/a/{id}/z', { id: parts.join('') }).url.href).toMatch(/^https:\/\/api\.test\/a\/[^/?#]+\/z$/)
    } catch (error) {
      if (!(error instanceof BadArguments)) throw error
    }
  })
  fc.assert(holds, { seed: 1, numRuns: 1000 })
})

test.each(['https://{region}.api.test/', 'https://api.test{path}'])('%s cannot be defined', (url) => {
  expect(() => httpTool('t', answer(url), secrets)).toThrow('in its host')
})

test('sends the other arguments as JSON, and follows a redirect within the origin', async () => {
  const host = await loopback(({ url }, response) =>
    url === '/made' ? response.end('made') : response.writeHead(303, { location: '/made' }).end(),
  )
  expect((await ask(`${host.origin}/lists/{list}`, { list: 7, item: 'oats' }, 'POST')).text).toBe('made')
  expect(host.requests).toMatchObject([
    {
      method: 'POST',
      url: '/lists/7',
      body: '{"item":"oats"}',
      headers: { 'x-key': 'k&y', 'content-type': 'application/json' },
    },
    { method: 'GET', body: '' },
  ])
})

test('does not follow a redirect elsewhere, or for ever', async () => {
  const other = await loopback((_, response) => response.end())
  const host = await loopback(({ url }, response) =>
    response.writeHead(302, { location: url === '/out' ? other.origin : url }).end(),
  )
  expect(await ask(`${host.origin}/out`)).toMatchObject({
    isError: true,
    text: expect.stringContaining('another origin'),
  })
  expect(await ask(`${host.origin}/round`)).toMatchObject({ isError: true, text: expect.stringContaining('5 times') })
  expect(other.requests).toEqual([])
})

test('reads statuses, images and other bytes, up to a limit', async () => {
  const answers = {
    '/missing': [404, 'text/plain', 'No such city'],
    '/none': [204, 'text/plain', ''],
    '/image': [200, 'image/png', 'png'],
    '/zip': [200, 'application/zip', 'PK\0'],
    '/huge': [200, 'text/plain', 'x'.repeat(11e6)],
  }
  const { origin } = await loopback(({ url }, response) => {
    const [status, type, body] = answers[url]
    response.writeHead(status, { 'content-type': type }).end(body)
  })
  expect(await ask(`${origin}/missing`)).toMatchObject({
    isError: true,
    text: '{"error":"http_404","message":"No such city"}',
  })
  expect((await ask(`${origin}/none`)).text).toBe('HTTP 204 No Content')
  expect((await ask(`${origin}/image`)).content).toEqual([
    { type: 'image', mediaType: 'image/png', base64: btoa('png') },
  ])
  expect((await ask(`${origin}/zip`)).text).toBe('[3 bytes of application/zip, not text]')
  await expect(ask(`${origin}/huge`)).rejects.toThrow('larger than 10 MB')
})
