import type { Page } from '@playwright/test'
import { expect, Workbench } from './fixtures'
import type { TestServer } from './server'

export const chosenScenario = (page: Page) => page.getByRole('combobox', { name: 'Scenario' }).locator('option:checked')

export const goTo = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Pages' }).getByRole('link', { name }).click()

/** Another tab of the same browser. A `deaf` one hears of no change until it next writes, like one in another browser. */
export async function secondTab(page: Page, server: TestServer, { path = '/', deaf = false } = {}) {
  const tab = new Workbench(await page.context().newPage())
  if (deaf)
    await tab.page.addInitScript(() => {
      BroadcastChannel.prototype.addEventListener = () => {}
      document.addEventListener('visibilitychange', (event) => event.stopImmediatePropagation(), true)
    })
  await tab.open(server, path)
  return tab
}

/** Waits until some document in the store holds this text. */
export const expectStored = (api: (path: string) => Promise<Response>, text: string) =>
  expect.poll(async () => (await api('documents')).text()).toContain(text)
