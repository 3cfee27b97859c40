import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { withFiles, sessionLines } from '../lib/engine/imports/files/files.test-support'
import { CLAUDE_FILES } from '../lib/import/sessions/sessions.test-support'
import { expect, expectAccessible, test, Workbench } from './support/fixtures'
import { startServer, temporaryFolder } from './support/server'

test('a dropped Claude Code folder is sent once, and opens as one run with its sub-agents', async ({
  page,
  workbench,
  api,
}) => {
  const folder = withFiles(temporaryFolder(), CLAUDE_FILES)
  const sent: string[] = []
  page.on('request', (request) => request.url().includes('/api/imports') && sent.push(request.url()))
  await expect(page.getByRole('button', { name: 'Import a trace' })).toBeVisible()

  // Only the browser itself can make a drop that holds a folder.
  const browser = await page.context().newCDPSession(page)
  const drag = { x: 600, y: 20, data: { items: [], files: [folder], dragOperationsMask: 1 } }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, ...drag })

  await expect(workbench.chat).toContainText('Done.')
  expect(sent).toHaveLength(1)
  expect((await (await api('runs')).json()).runs).toMatchObject([{ modelCalls: 8, tokens: 10_310 }])
})

test('an agent’s folder is read only once it is followed, also after a restart, and an open session grows', async ({
  page,
}) => {
  const lines = sessionLines(10)
  const HOME = withFiles(temporaryFolder(), { '.claude/projects/shop/one.jsonl': lines.slice(0, 5).join('') })
  const path = join(HOME, '.claude/projects/shop/one.jsonl')
  const env = { HOME, USERPROFILE: HOME }
  const first = await startServer({ env })
  const workbench = new Workbench(page)
  await workbench.open(first, '/runs')
  await workbench.button('Follow coding agents').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('switch')).toHaveCount(1)
  await expect(page.getByText('No runs yet')).toBeVisible()
  await expectAccessible(page)

  await dialog.getByRole('switch', { name: 'Claude Code' }).click()
  await expect(workbench.button('Following Claude Code')).toBeAttached()
  await expect(page.getByText('No runs yet')).toBeHidden()
  await expect(dialog).toContainText('Up to date with 1 file.')
  await workbench.button('Close').click()
  await page
    .getByRole('link', { name: /Task 0/ })
    .first()
    .click()
  await expect(workbench.chat).toContainText('Task 0')

  await first.stop()
  const second = await startServer({ env, home: first.home, port: first.port })
  appendFileSync(path, lines.slice(5).join(''))
  await expect(workbench.chat).toContainText('Done.')
  await second.stop()
})
