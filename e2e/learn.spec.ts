import { existsSync, readFileSync } from 'node:fs'
import type { Locator, Page } from '@playwright/test'
import { expect, expectAccessible, test } from './support/fixtures'
import { runCli } from './support/server'

const notesOf = (page: Page) => page.getByRole('region', { name: 'Lesson notes' })
const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name })

/** Tabs to a control and presses a key on it. */
async function reach(target: Locator, key = 'Enter', by = 'Tab') {
  const { keyboard } = target.page()
  await expect(target).toBeVisible()
  for (let presses = 0; presses < 80; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return keyboard.press(key)
    await keyboard.press(by)
  }
  throw new Error(`The keyboard never reaches ${String(target)}.`)
}

async function openFile(page: Page, name: string, text: string) {
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Open a lesson file' }).click()
  await (await chooser).setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })
}

test('lesson one, by keyboard', async ({ page, workbench }) => {
  const { button } = workbench
  await page.setViewportSize({ width: 1280, height: 800 })
  await reach(link(page, /^Learn$/))
  await reach(button('Start lesson one'))
  await reach(button(/^Three times/))
  await expect(page.getByText('Now run the turn')).toBeVisible()
  await reach(button('Run'))
  await expect(workbench.chat).toContainText('your profit is 2815')
  await expect(page.getByText('Right.', { exact: true }).locator('..')).toBeInViewport({ ratio: 1 })

  const notes = notesOf(page)
  await reach(button('Walk through it'), 'Enter', 'Shift+Tab')
  for (const [words, place] of [
    ['1. Define.', '1 Define'],
    ['2. Decide, and 3. Emit.', '2 Decide and 3 Emit'],
    ['the line between the third step and the fourth', '4 Execute'],
    ['4. Execute.', '4 Execute'],
  ]) {
    await expect(notes).toContainText(words)
    await expect(notes).toContainText(`The turn is at ${place}.`)
    await page.keyboard.press('Enter')
  }
  await reach(notes.getByRole('button', { name: 'observation' }))
  await expect(notes).toContainText('observation (what the model is shown of a tool’s result)')

  await reach(page.getByRole('switch', { name: 'Take the tools away' }), 'Space')
  await reach(button('Run'))
  await expect(workbench.chat).toContainText('probably near 193')
  await reach(button('Between define and decide'), 'Enter', 'Shift+Tab')
  await expect(page.getByText(/Not quite\. Up to emit/)).toBeVisible()
  await expectAccessible(page)

  await page.reload()
  await expect(page.getByRole('switch', { name: 'Take the tools away' })).toBeChecked()
  await expect(workbench.chat).toContainText('probably near 193')
  await reach(link(page, /^All lessons/))
  await expect(page.getByText('1 of 14 lessons done')).toBeVisible()
  await expect(button('Continue: Who picks the tools?')).toBeVisible()
  await expectAccessible(page)
})

test("a learner's own description changes the choice, and the playground's edits survive", async ({
  page,
  workbench,
}) => {
  await workbench.tab('Setup')
  await page.getByRole('textbox', { name: 'System prompt' }).fill('My unsaved prompt.')
  await link(page, /^Learn$/).click()
  await link(page, 'Descriptions').click()
  await workbench.button('Run').click()
  await expect(workbench.chat).toContainText('Kettle')

  await workbench.tab('Tools')
  await page.getByRole('textbox', { name: 'Description of tms_query' }).fill('Says where a parcel is.')
  await expectAccessible(page)
  await workbench.tab('Lesson')
  await workbench.button('Run').click()
  await expect(workbench.chat).toContainText('At the local depot')

  await page.reload()
  await link(page, 'Playground').click()
  await workbench.tab('Setup')
  await expect(page.getByRole('textbox', { name: 'System prompt' })).toHaveValue('My unsaved prompt.')
})

test('a teacher edits a download and opens it, which starts nothing', async ({ page, workbench }, testInfo) => {
  await link(page, /^Learn$/).click()
  const saving = page.waitForEvent('download')
  await workbench.button('Download “The round trip” as a file').click()
  const original = readFileSync(await (await saving).path(), 'utf8')

  await openFile(page, 'mine.yaml', original.replace(/answer: \d/, 'answer: 9'))
  await expect(page.getByText(/mine\.yaml is not valid\. predict\.answer/)).toBeVisible()

  await openFile(page, 'mine.yaml', original.replace('title: The round trip', 'title: My <b>trip</b>'))
  await expect(notesOf(page).getByRole('heading')).toHaveText('My <b>trip</b>')
  await workbench.button('Run').click()
  await expect(workbench.chat).toContainText('2815')

  const marker = testInfo.outputPath('started')
  const server = { command: process.execPath, args: ['-e', 'fs.writeFileSync(process.argv[1], "")', marker] }
  await link(page, /^Learn$/).click()
  await openFile(page, 'mine.yaml', `${original}  servers: ${JSON.stringify({ server })}\n`)
  await workbench.button('Run').click()
  await expect(page.getByRole('dialog')).toContainText('Start the program')
  expect(existsSync(marker)).toBe(false)

  await page.reload()
  await link(page, /^Learn$/).click()
  await expect(page.getByRole('list', { name: 'Your own lessons' }).getByRole('link')).toHaveText(['The round trip'])
})

test('MCP needs no consent, a lesson runs with a real model, and the review keeps score', async ({
  page,
  server,
  workbench,
  mockProvider,
}) => {
  await workbench.open(server, '/learn?lesson=mcp')
  await workbench.button('Run').click()
  await expect(workbench.chat).toContainText('AAPL is at 178.15, and you own 100 shares.')
  await page.getByRole('slider', { name: 'N applications' }).press('ArrowRight')
  await expect(page.getByText('5 × 6 = 30')).toBeVisible()
  await expect(page.getByText('5 + 6 = 11')).toBeVisible()
  await expectAccessible(page)

  const mock = await mockProvider(() => ({ text: 'Hello from the mock.' }))
  await workbench.useModel(mock.url)
  await workbench.button('Run').click()
  await expect(workbench.chat).toContainText('Hello from the mock.')

  await workbench.open(server, '/learn?lesson=review')
  await expect(page.getByRole('group')).toHaveCount(7)
  for (const question of await page.getByRole('group').all()) await question.getByRole('button').first().click()
  await expect(page.getByText('2 of 7 right')).toBeVisible()
  await expectAccessible(page)
})

test('fat and sliced open side by side', async ({ page, server, workbench, api }) => {
  await workbench.open(server, '/learn?lesson=fat-vs-sliced')
  await workbench.button('Run both, side by side').click()
  await page.waitForURL(/\/diff\?a=\w+&b=\w+/)
  const { runs } = await (await api('runs')).json()
  const query = new URL(page.url()).searchParams
  const [fat, sliced] = ['a', 'b'].map((side) => runs.find(({ id }: { id: string }) => id === query.get(side)))
  expect([fat.stopReason, sliced.stopReason]).toEqual(['answered', 'answered'])
  expect(fat.tokens - sliced.tokens).toBeGreaterThan(45_000)
})

test('the lessons that load code on first use also run from the command line', async () => {
  for (const [id, words] of [
    ['mcp', 'you own **100** shares'],
    ['coding-agent', 'My fix made the tests pass, but it was not approved'],
  ]) {
    const { status, stdout } = await runCli(['run', id, '--json'])
    expect([status, JSON.parse(stdout).answer]).toEqual([0, expect.stringContaining(words)])
  }
})
