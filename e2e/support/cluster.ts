import pg from 'pg'
import { fetch } from 'undici'
import { freePort } from '../../scripts/free-port.js'
import { startNginx } from './nginx'
import { runCli, startServer } from './server'

export const LENT_KEY = 'made-up-lent-key'

/** The first column of a query's first row. */
export async function firstValue(database: string, sql: string) {
  const client = new pg.Client(database)
  await client.connect()
  const { rows } = await client.query({ text: sql, rowMode: 'array' }).finally(() => client.end())
  return rows[0]?.[0]
}

/** The answer, which must be a success. */
export async function answerOf(asked: Promise<Response>) {
  const response = await asked
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${await response.text()}`)
  return response.json()
}

/** Two processes that start at once on one database, behind nginx, as the guide sets them up. `envs` has each one's variables. */
export async function startCluster(database: string, envs: Record<string, string>[] = []) {
  const port = await freePort()
  const url = `https://127.0.0.1:${port}`
  const env = { TURNSCOPE_DATABASE_URL: database, TURNSCOPE_PUBLIC_URL: url, TURNSCOPE_TRUSTED_PROXIES: '1', LENT_KEY }
  const start = (index: number, port?: number) =>
    startServer({ args: ['--team'], port, env: { ...env, ...envs[index] } })
  const [made, ...processes] = await Promise.all([
    runCli(['token', '--name', 'Ada', '--role', 'admin', '--project', 'class', '--json'], { env }),
    start(0),
    start(1),
  ])
  if (made.status !== 0) throw new Error(made.stderr)
  const admin = { authorization: `Bearer ${JSON.parse(made.stdout).token}` }
  const nginx = await startNginx(
    port,
    processes.map((each) => each.port),
  )

  /** Someone's requests, through nginx or straight to one process. A body makes it a POST. */
  function clientOf(headers: Record<string, string>) {
    const dispatcher = nginx.newAgent()
    const at =
      (origin: string) =>
      (path: string, body?: object, method = body ? 'POST' : 'GET'): Promise<any> =>
        fetch(new URL(path, `${origin}/api/`), {
          method,
          headers: { 'content-type': 'application/json', ...headers },
          body: JSON.stringify(body),
          dispatcher,
        })
    return { headers, dispatcher, api: at(url), first: at(processes[0].url), second: at(processes[1].url) }
  }
  const { api } = clientOf(admin)

  return {
    url,
    processes,
    admin: clientOf(admin),
    clientOf,
    restart: async (index: number) => void (processes[index] = await start(index, processes[index].port)),

    /** Gives the function by which one more person joins, and is signed in with a cookie. */
    async invite(uses: number, role = 'learner') {
      const { project } = await answerOf(api('me'))
      const { link } = await answerOf(api('invitations', { project: project.id, role, uses }))
      return async (name: string) => {
        const joined = await api('join', { secret: new URL(link).hash.slice(1), name })
        const { person } = await answerOf(joined)
        return { ...clientOf({ cookie: joined.headers.getSetCookie()[0].split(';')[0], origin: url }), person }
      }
    },

    /** Lends a key for a mock provider, at a dollar for a million tokens. Gives the model to choose. */
    async lend(provider: { url: string }, more?: object) {
      const model = { provider: 'compatible', id: 'mock-large', baseUrl: provider.url }
      const models = [{ ...model, keyVariable: 'LENT_KEY', price: { input: 1, output: 1 } }]
      const { version } = await answerOf(api('grants'))
      await answerOf(api('grants', { grants: { models, ...more }, version }, 'PUT'))
      return model
    },

    stop: () => Promise.all([nginx.stop(), ...processes.map((each) => each.stop())]),
  }
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>
