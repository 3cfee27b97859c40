import AxeBuilder from '@axe-core/playwright'
import { test as base, expect, type Page } from '@playwright/test'
import { type Respond, startMockProvider } from './mock-provider'
import { startServer, type TestServer } from './server'

export { expect }

export async function expectAccessible(page: Page) {
  // No page has frames, so axe needs no second tab to gather their results.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ['violations'] })
    .analyze()
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([])
}

/** The HTTP API with the server's token. A body makes it a POST. */
export const apiOf =
  (server: TestServer) =>
  (path: string, body?: object, method = body ? 'POST' : 'GET') =>
    fetch(`${server.url}/api/${path}`, {
      method,
      headers: { authorization: `Bearer ${server.token}` },
      body: JSON.stringify(body),
    })

/** The playground, by role. */
export class Workbench {
  constructor(readonly page: Page) {}

  get graph() {
    return this.page.getByRole('region', { name: 'Graph' })
  }
  get inspector() {
    return this.page.getByRole('region', { name: 'Inspector' })
  }
  get chat() {
    return this.page.getByRole('list', { name: 'Conversation' })
  }
  get runId() {
    return new URL(this.page.url()).searchParams.get('run')!
  }

  button = (name: string | RegExp) => this.page.getByRole('button', { name, exact: true })
  step = (name: string | RegExp) => this.graph.getByRole('button', { name })
  tab = (name: string) => this.page.getByRole('tab', { name: new RegExp(`^${name}`) }).click()

  /** Opens the app, or a path in it, with scripted turns shown at once. */
  async open(server: TestServer, path = '/') {
    await this.page.addInitScript(
      () => (localStorage['turnscope.speed'] ??= '{"state":{"speed":"Instant"},"version":0}'),
    )
    await this.page.goto(`${server.url}${path}#token=${server.token}`)
  }

  scenario = (label: string) => this.page.getByRole('combobox', { name: 'Scenario' }).selectOption({ label })

  /** Opens a section of the Setup panel. */
  async setup(section: string) {
    await this.tab('Setup')
    const fold = this.page.locator('details', { has: this.page.locator('> summary', { hasText: section }) }).first()
    if ((await fold.getAttribute('open')) === null) await fold.locator('> summary').click()
    return fold
  }

  /** Sends a message, or the one that is in the box. */
  async send(message?: string) {
    await this.tab('Chat')
    if (message) await this.page.getByRole('textbox', { name: 'Message', exact: true }).fill(message)
    await this.button('Run').click()
  }

  /** Waits for the latest turn to stop for this reason. */
  stopped = (reason: string) =>
    expect(this.chat.locator('> li').last().getByRole('button', { name: reason, exact: true })).toBeVisible()

  async useModel(address: string, { provider = 'OpenAI-compatible server', model = 'mock-large', key = '' } = {}) {
    await this.button(/^Model:/).click()
    await this.page.getByRole('combobox', { name: 'Provider' }).selectOption({ label: provider })
    await this.page.getByLabel('Address').fill(address)
    await this.page.getByLabel('Key', { exact: true }).fill(key)
    await this.page.getByRole('textbox', { name: 'Model' }).fill(model)
    await this.button('Use this model').click()
  }
}

type Mock = Awaited<ReturnType<typeof startMockProvider>>

/** Each test gets a server with an empty data folder. `workbench` is open on it, and fails the test on a page error. */
export const test = base.extend<{
  server: TestServer
  workbench: Workbench
  api: ReturnType<typeof apiOf>
  mockProvider: (respond: Respond) => Promise<Mock>
}>({
  async server({ browserName: _ }, provide) {
    const server = await startServer()
    await provide(server)
    await server.stop()
  },
  api: ({ server }, provide) => provide(apiOf(server)),
  async workbench({ page, server }, provide) {
    const errors: string[] = []
    page.on('pageerror', (error) => errors.push(error.message))
    const workbench = new Workbench(page)
    await workbench.open(server)
    await provide(workbench)
    expect(errors).toEqual([])
  },
  async mockProvider({ browserName: _ }, provide) {
    const mocks: Mock[] = []
    await provide(async (respond) => mocks[mocks.push(await startMockProvider(respond)) - 1])
    await Promise.all(mocks.map((mock) => mock.close()))
  },
})

/** A promise with its `resolve`, for holding a mock's reply. */
export function gate() {
  let open = () => {}
  const closed = new Promise<void>((resolve) => (open = resolve))
  return { closed, open }
}
