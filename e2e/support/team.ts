import type { Browser } from '@playwright/test'
import { Workbench } from './fixtures'
import { runCli, startServer } from './server'

export const LENT_KEY = 'sk-lent-0123456789abcdefghij'

/** A team server on SQLite, which has a key to lend in CLASS_KEY. */
export async function startTeam({ port = 0, env = {} } = {}) {
  const server = await startServer({ port, args: ['--team'], env: { CLASS_KEY: LENT_KEY, ...env } })
  async function command(...args: string[]) {
    const { stdout } = await runCli([...args, '--json'], {
      home: server.home,
      env: { TURNSCOPE_PUBLIC_URL: server.url },
    })
    return JSON.parse(stdout)
  }
  const { token } = await command('token', '--name', 'Operator', '--role', 'admin', '--project', 'default')
  /** Calls the API as an admin, as in `ask('POST /api/projects', { name })`. */
  async function ask(route: string, body?: object, bearer = token) {
    const [method, path] = route.split(' ')
    const headers = { authorization: `Bearer ${bearer}` }
    const response = await fetch(server.url + path, { method, headers, body: JSON.stringify(body) })
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`)
    return response.json()
  }
  const invite = async (project: string, role: string, uses = 1): Promise<string> =>
    (await ask('POST /api/invitations', { project, role, uses })).link
  const addProject = async (name: string): Promise<string> => (await ask('POST /api/projects', { name })).id
  return { ...server, command, ask, invite, addProject }
}

/** A browser of one's own, with scripted turns shown at once. `faults` gathers page errors and refused requests. */
export async function computer(browser: Browser) {
  const context = await browser.newContext()
  await context.addInitScript(() => {
    if (window === top && location.protocol === 'http:')
      localStorage['turnscope.speed'] ??= '{"state":{"speed":"Instant"},"version":0}'
  })
  const faults: string[] = []
  context.on('weberror', (error) => faults.push(error.error().message))
  context.on('response', (response) => response.status() === 403 && faults.push(response.url()))
  return Object.assign(new Workbench(await context.newPage()), { faults })
}

export async function join({ page, button }: Workbench, link: string, name: string) {
  await page.goto(link)
  await page.getByLabel('Your name').fill(name)
  await button('Join').click()
  await button(/^Model:/).waitFor()
}
