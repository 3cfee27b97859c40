import type { Page } from '@playwright/test'
import { test as base, expect } from './fixtures'

/** The Tools page, by role. */
class Tools {
  constructor(readonly page: Page) {}

  get list() {
    return this.page.getByRole('list', { name: 'Tools' })
  }
  get dialog() {
    return this.page.getByRole('dialog')
  }
  get result() {
    return this.page.getByRole('region', { name: 'Result' })
  }
  get connection() {
    return this.page.getByRole('status', { name: 'Connection' })
  }

  button = (name: string) => this.page.getByRole('button', { name, exact: true })
  field = (label: string) => this.page.getByLabel(label, { exact: true })
  row = (name: string) => this.list.getByRole('button', { name: new RegExp(`^${name} `) })
  shows = (name: string) => expect(this.page.getByRole('heading', { name, exact: true })).toBeVisible()
  outcome = (outcome: string) => expect(this.result.getByRole('status', { name: 'Outcome' })).toHaveText(outcome)

  async open(name: string, tab: string) {
    await this.row(name).click()
    await this.shows(name)
    await this.page.getByRole('tab', { name: tab }).click()
  }

  async enter(fields: Record<string, string>) {
    for (const [label, text] of Object.entries(fields)) await this.field(label).fill(text)
  }

  /** An editor renders only the lines in view, so its whole text is copied out. */
  async copyCode(label: string) {
    await this.page.context().grantPermissions(['clipboard-read'])
    await this.field(label).press('ControlOrMeta+a')
    await this.page.keyboard.press('ControlOrMeta+c')
    return this.page.evaluate(() => navigator.clipboard.readText())
  }

  async addServer(text: string, fields: Record<string, string> = {}) {
    await this.button('Add Server').click()
    await this.enter({ 'Command, address or configuration': text, ...fields })
    await this.dialog.getByRole('button', { name: 'Connect', exact: true }).click()
  }

  /** Fills in the dialog of a new tool, and leaves it open. */
  async write(name: string, answeredBy: string, fields: Record<string, string> = {}) {
    await this.button('Add Tool').click()
    await this.dialog.getByLabel('Answered by').selectOption(answeredBy)
    await this.enter({ Name: name, ...fields })
  }

  async add(name: string) {
    await this.button('Add the tool').click()
    await this.shows(name)
  }

  async call(name: string, fields: Record<string, string> = {}) {
    await this.open(name, 'Call by hand')
    await this.enter(fields)
    await this.button('Call').click()
  }
}

/** `tools` is open on the blank scenario. */
export const test = base.extend<{ tools: Tools }>({
  async tools({ workbench, page }, provide) {
    await page.getByRole('link', { name: 'Tools', exact: true }).click()
    await page.getByRole('button', { name: 'Use the blank scenario instead' }).click()
    await provide(new Tools(workbench.page))
  },
})
