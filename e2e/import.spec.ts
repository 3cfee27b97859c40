import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, expectAccessible, test } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'

const lookUp = (id, city, result) => [
  {
    role: 'assistant',
    tool_calls: [
      {
        id: `call_synthetic_0000${id}`,
        type: 'function',
        function: { name: 'weather', arguments: `{"city":"${city}"}` },
      },
    ],
  },
  { role: 'tool', tool_call_id: `call_synthetic_0000${id}`, content: result },
]
/** A synthetic OpenAI Chat transcript, one message a line. */
const log = (question = 'Is it raining in Oslo?') =>
  [
    { role: 'user', content: question },
    ...lookUp(1, 'Olso', 'Error: no such city'),
    ...lookUp(2, 'Oslo', 'Rain, 4 degrees'),
    { role: 'assistant', content: 'Yes, it is.' },
  ]
    .map((message) => `${JSON.stringify(message)}\n`)
    .join('')

const trayOf = (page) => page.getByRole('region', { name: 'Imports' })

async function drop(page, text) {
  await expect(page.getByRole('button', { name: 'Import a trace' })).toBeVisible()
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer()
    transfer.items.add(new File([content], 'dropped.txt'))
    return transfer
  }, text)
  await page.dispatchEvent('header', 'dragover', { dataTransfer })
  await expect(page.getByText('Drop traces or run files')).toBeVisible()
  await page.dispatchEvent('header', 'drop', { dataTransfer })
}

async function choose(page, files) {
  await page.getByRole('button', { name: 'Import a trace' }).click()
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose files' }).press('Enter')
  const given = Object.entries<any>(files)
  await (await chooser).setFiles(given.map(([name, bytes]) => ({ name, mimeType: '', buffer: Buffer.from(bytes) })))
}

test('a dropped log opens as what it is, and its whole form updates it', async ({ page, workbench, api }) => {
  await page.getByRole('link', { name: 'Calculator' }).click()
  await page.waitForURL(/calculator/)
  await drop(page, log().slice(0, -10))
  await expect(trayOf(page)).toContainText('The last line (6) is incomplete')
  await expect(workbench.chat).toContainText('The trace records no answer.')
  await expect(page.getByRole('region', { name: 'About the trace' })).toContainText(/guards, system prompt, catalog/)
  await expect(workbench.inspector).toContainText('The trace does not mark it as one.')
  await expect(workbench.step(/error, guessed/)).toBeVisible()
  await expect(workbench.graph).toContainText('time not recorded')
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveCount(0)
  await expectAccessible(page)

  await drop(page, log())
  await expect(trayOf(page)).toContainText('1 run updated')
  await expect(workbench.chat).toContainText('Yes, it is.')
  expect((await (await api('runs')).json()).runs).toHaveLength(1)
})

test('several files are each read or refused, and pasted text opens', async ({ page, workbench, context }) => {
  await choose(page, {
    'a.jsonl.gz': gzipSync(log('First?')),
    'notes.txt': 'No trace.\n'.repeat(2e6),
    'bomb.gz': Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(1e7, ' ')))),
    'b.json': log('Second?'),
  })
  await expect(trayOf(page).getByRole('status')).toHaveText('2 runs added; 2 files not read')
  await expect(trayOf(page)).toContainText(/Cannot read notes.txt: .*Tried: .*Claude Code.*bomb.gz: it unpacks to over/)
  await trayOf(page).getByRole('link', { name: 'Open b.json' }).click()
  await expect(workbench.chat).toContainText('Second?')

  await context.grantPermissions(['clipboard-write'])
  await page.evaluate((text) => navigator.clipboard.writeText(text), log('Pasted?'))
  await page.keyboard.press('ControlOrMeta+V')
  await expect(workbench.chat).toContainText('Pasted?')
  await expect(trayOf(page)).toHaveCount(0)
})

test('a step is forked, with tools answered from the recording and then by hand', async ({
  page,
  workbench,
  mockProvider,
}) => {
  const asks = (city) => ({ calls: [{ name: 'weather', args: { city } }] })
  const mock = await mockProvider((_, index) => [asks('Oslo'), asks('Bergen'), { text: 'In both.' }][index])
  await workbench.useModel(mock.url, { key: 'a-key-held-by-the-tab' })
  await drop(page, log('Is it raining? a-key-held-by-the-tab'))
  await expect(workbench.chat).toContainText('Is it raining? [removed: configured key]')
  await workbench.step(/Tries again/).click()
  await workbench.button('Fork from here').click()
  await expect(page.getByRole('dialog')).toContainText('The trace has no system prompt')
  await page.getByRole('textbox', { name: 'The system prompt' }).fill('Check Bergen too.')
  await expectAccessible(page)
  await workbench.button('Fork and run').click()

  await page.getByRole('textbox', { name: 'What the tool returns' }).fill('Sleet')
  await expect(workbench.step(/from the recording/)).toBeVisible()
  await workbench.chat.getByRole('button').first().click()
  await workbench.stopped('answered')
  const sent = mock.requests[2].body.messages.filter(({ role }) => role !== 'assistant').map(({ content }) => content)
  expect(sent).toEqual([
    'Check Bergen too.',
    expect.stringContaining('Is it raining?'),
    'Error: no such city',
    'Rain, 4 degrees',
    'Sleet',
  ])
})

test('opening a run file starts none of its servers', async ({ page, workbench }) => {
  const home = temporaryFolder()
  const { id } = JSON.parse((await runCli(['run', 'trip-cost', '--json'], { home })).stdout)
  const file = JSON.parse((await runCli(['export', id], { home })).stdout)
  file.events[0].setup.scenario.servers = { marker: { command: 'no-such-program' } }
  const previews = []
  page.on('request', (request) => request.url().endsWith('/api/preview') && previews.push(request.postData()))
  await drop(page, JSON.stringify({ ...file, events: file.events.slice(0, 5) }))
  await workbench.stopped('interrupted')
  await expect(trayOf(page)).toContainText('had not stopped')
  await workbench.setup('Tools')
  await workbench.tab('Chat')
  expect(previews.join()).not.toContain('no-such-program')
})

test('the command line imports a folder, and a run file round-trips', async () => {
  const [home, other, folder] = [temporaryFolder(), temporaryFolder(), temporaryFolder()]
  mkdirSync(join(folder, 'deep'))
  writeFileSync(join(folder, 'deep', 'log.gz'), gzipSync(log()))
  writeFileSync(join(folder, 'README.md'), '# Logs')
  const first = await runCli(['import', folder, '--json'], { home })
  const { runs, files } = JSON.parse(first.stdout)
  expect([first.status, runs.length, 'skipped' in files[0]]).toEqual([0, 1, true])
  expect(first.stderr).toContain('log.gz: OpenAI Chat, 1 run added')

  const file = join(folder, 'run.json')
  await runCli(['export', runs[0].id, '--out', file], { home })
  const mixed = await runCli(['import', join(folder, 'README.md'), file], { home: other })
  expect(mixed).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('1 run added'),
    stderr: expect.stringContaining('Tried: '),
  })
  expect((await runCli(['export', runs[0].id], { home: other })).stdout).toBe(readFileSync(file, 'utf8'))
})
