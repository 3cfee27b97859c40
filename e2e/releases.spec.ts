import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import YAML from 'yaml'
import { wordsOf } from '../lib/tools/config/command-words'
import { expect, expectAccessible } from './support/fixtures'
import type { MockRequest } from './support/mock-provider'
import { notesServer } from './support/notes-server'
import { runCli } from './support/server'
import { test } from './support/tools'

test.use({ viewport: { width: 1280, height: 800 } })

/** A synthetic model that uses whatever names it is sent, as a real one would. */
function byPrompt({ body, items }: MockRequest) {
  const [asked] = items.map(({ text }) => text)
  const [id] = /n-\d+/.exec(asked) ?? []
  if (asked.startsWith('Thanks')) return { text: 'Bye.' }
  const { name, parameters } = body.tools.find((tool) => tool.name.startsWith('search') === !id)
  return { calls: [{ name, args: { [parameters.required[0]]: id ?? asked } }] }
}

test("the guide's CI job passes an unchanged server, and fails a release that renames", async ({ mockProvider }) => {
  const [mock, notes] = [await mockProvider(byPrompt), notesServer()]
  copyFileSync('docs/examples/notes-cases.yaml', join(notes.folder, 'cases.yaml'))
  const [job] = /^jobs:[^`]*/m.exec(readFileSync('docs/guides/check-a-release.md', 'utf8'))!
  const lines = YAML.parse(job).jobs.tools.steps.flatMap(({ run = '' }) => /turnscope (.*)/.exec(run)?.[1] ?? [])
  const turnscope = (line: string) =>
    runCli([...wordsOf(line, 'The step'), ...(line.startsWith('trial') ? ['--base-url', mock.url] : [])], {
      cwd: notes.folder,
    })
  await turnscope('catalog --mcp "node server.js" --out tools.json')
  expect(await Promise.all(lines.map(turnscope))).toMatchObject([{ status: 0 }, { status: 0 }, { status: 0 }])

  notes.release()
  const [lint, diff, trial] = await Promise.all(lines.map(turnscope))
  expect([lint.status, diff.status, trial.status]).toEqual([0, 1, 1])
  expect(diff.stdout).toMatch(
    /renamed to fetch_note[^]*renamed to note_id[^]*2 breaking changes, 1 in wording.*\(\+\d+\)/,
  )
  expect(trial.stderr).toContain('node server.js passed 50%, below --min-pass 90%')
})

test('a snapshot shows what a release breaks, and an override ends when the source takes it', async ({
  tools,
  page,
}) => {
  const notes = notesServer()
  const changes = () => page.getByRole('button', { name: /^Changes / }).click()
  const summary = page.getByRole('status', { name: 'Summary' })
  await tools.addServer(notes.command)
  await tools.open('search_notes', 'Wording')
  await tools
    .field('Description')
    .fill('Finds notes that mention some words, newest first. Use it to search when no id is known.')
  await changes()
  await tools.button('Keep a snapshot').click()
  await expect(summary).toContainText('No change')

  notes.release()
  await tools.button('Reconnect').click()
  await expect(summary).toContainText('2 breaking changes, 1 in wording')
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText('Argument id is renamed to note_id.')
  await expectAccessible(page)

  notes.edit('newest first', 'oldest first')
  await tools.button('Reconnect').click()
  await tools.open('search_notes', 'Wording')
  await expect(tools.field('Description')).toHaveValue(/oldest first/)

  await tools.open('search_notes', 'Contract')
  await tools.field('Switched on').uncheck()
  await tools.button('Export the catalog').click()
  await expect(tools.dialog).toContainText('1 tool, with your overrides, and without the 1 switched off')
  await expect(tools.dialog).not.toContainText(/search_notes|destructiveHint/)
})

test('two builds are tried on cases that were opened twice, and the result shows what it tested', async ({
  tools,
  page,
}) => {
  const notes = notesServer()
  const csv = join(notes.folder, 'cases.csv')
  async function open(rows: string) {
    writeFileSync(csv, `id,prompt,tool,system,context\n1,Open note n-1,get_note,CRM,chat\n${rows}9,,,,\n`)
    await page.getByRole('region', { name: 'Selection trials' }).locator('input[multiple]').setInputFiles(csv)
  }
  const estimate = page.getByRole('status', { name: 'Estimate' })
  await tools.addServer(notes.command)
  await expect(tools.connection).toHaveText('connected')
  await page.getByRole('button', { name: /^Selection trials / }).click()
  await open('')
  await expect(estimate).toContainText('1 attempt')
  await open('2,Search for milk,search_notes,,\n')
  await tools.button('Add the 1 new').click()
  await open('2,Search for milk,search_notes,,\n3,open note N-1,get_note,,\n')
  await tools.button('Replace the 2 cases').click()
  await expect(page.getByText('counts with case 1')).toBeVisible()

  await tools.field('Argument checks of case 2').fill('{"query":')
  await expect(page.getByText('The argument checks of case 2 are not valid.')).toBeVisible()
  await expect(tools.button('Run the trial')).toBeDisabled()
  await tools.field('Argument checks of case 2').fill('')

  await tools.field('Another build').fill(`${notes.command} --next`)
  await tools.button('Connect').click()
  await tools.dialog.getByRole('button', { name: /^Allow/ }).click()
  await expect(estimate).toContainText('6 attempts')
  await expectAccessible(page)
  await tools.button('Run the trial').click()
  await expect(page.getByRole('list', { name: 'Verdicts' })).toContainText('2 cases')
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText(/renamed to fetch_note.*newest first/)
  await expect(page.getByRole('list', { name: 'Stored experiments' })).toContainText(/% → \d+% on scripted.*get_note/)
  await expectAccessible(page)
})
