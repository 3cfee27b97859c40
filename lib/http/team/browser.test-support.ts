/** A client that keeps cookies, and follows no redirect. A route is `METHOD /path`, or has a whole address. */
export function browserOf(origin, always = {}, send = fetch) {
  const cookies = new Map()
  async function raw(route, body?, headers = {}) {
    const [method, path] = route.split(' ')
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ')
    const init = {
      method,
      body: Buffer.isBuffer(body) ? body : body && JSON.stringify(body),
      headers: { cookie, ...always, ...headers },
      redirect: 'manual',
    }
    const response = await send(new URL(path, origin), init)
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^(.*?)=([^;]*)/.exec(line)
      if (value) cookies.set(name, value)
      else cookies.delete(name)
    }
    return response
  }
  /** The answer, which must be a success. */
  async function ask(route, body?, headers?) {
    const response = await raw(route, body, headers)
    if (!response.ok) throw new Error(`${route}: ${response.status} ${await response.text()}`)
    return response.json()
  }
  return { cookies, raw, ask, status: async (route, body?, headers?) => (await raw(route, body, headers)).status }
}

export const secretOf = ({ link }) => new URL(link).hash.slice(1)

/** The body of `POST /api/runs` for a turn that goes on until it is stopped. */
export async function hangingTurn(client) {
  const { scenario } = (await client.ask('GET /api/scenarios')).scenarios.find(({ id }) => id === 'trip-cost')
  const hanging = { faults: [{ tool: 'calculate', kind: 'hang' }], overrides: { calculate: { timeoutSeconds: 300 } } }
  return { scenario: { ...scenario, ...hanging }, message: scenario.samples[0] }
}
