import { afterEach, expect, test, vi } from 'vitest'
import { setToken, useAccess } from './access-store'
import { call, callWithAccess } from './call'

afterEach(() => vi.unstubAllGlobals())

test("a route's key gives the method and path, and what the person typed stays one part of it", async () => {
  const fetch = vi.fn(async () => Response.json({ version: 2 }))
  vi.stubGlobal('fetch', fetch)
  const params = { kind: 'lesson', id: 'file:a/b?100%.yaml' }
  expect(await call('PUT /api/documents/{kind}/{id}', { params, body: { version: 1 } })).toEqual({ version: 2 })
  await call('GET /api/documents', { query: { since: 0 } })
  await call('GET /api/documents', { query: { since: undefined } })
  expect(fetch.mock.calls).toMatchObject([
    ['/api/documents/lesson/file%3Aa%2Fb%3F100%25.yaml', { method: 'PUT', body: '{"version":1}' }],
    ['/api/documents?since=0', { method: 'GET' }],
    ['/api/documents', { method: 'GET' }],
  ])
})

test.for([true, false])(
  'a request that reaches outside is sent again only if the person agrees (%s)',
  async (agrees) => {
    const uses = ['Start: my-server']
    const fetch = vi.fn(async (_, { body }) =>
      JSON.parse(body).access.agreed.length > 0 ? Response.json({ id: 'a' }) : Response.json({ uses }, { status: 428 }),
    )
    vi.stubGlobal('fetch', fetch)
    useAccess.setState({ agreed: [] })
    const sent = callWithAccess('POST /api/runs', { body: { message: 'Hi' } }).catch(({ message }) => message)
    await expect.poll(() => useAccess.getState().asking?.uses).toEqual(uses)
    useAccess.getState().asking.answer(agrees)
    expect(await sent).toEqual(agrees ? { id: 'a' } : 'Nothing was started or sent.')
    expect(fetch).toHaveBeenCalledTimes(agrees ? 2 : 1)
  },
)

test('a late refusal of an earlier token does not shut out the new one', async () => {
  vi.stubGlobal('localStorage', { setItem() {} })
  vi.stubGlobal('fetch', async (_, { headers }) =>
    headers.authorization === 'Bearer right' ? Response.json({ version: 1 }) : Response.json({}, { status: 401 }),
  )
  setToken('wrong')
  const sent = call('GET /api/documents', { query: {} })
  setToken('right')
  expect(await sent).toEqual({ version: 1 })
  expect(useAccess.getState().refused).toBe(false)

  setToken('wrong')
  await expect(call('GET /api/documents', { query: {} })).rejects.toMatchObject({ status: 401 })
  expect(useAccess.getState().refused).toBe(true)
})
