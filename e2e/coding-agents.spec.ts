import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CLAUDE_FILES } from '../lib/import/sessions/sessions.test-support'
import { expect, test } from './support/fixtures'
import { temporaryFolder } from './support/server'

test('a dropped Claude Code folder is sent once, and opens as one run with its sub-agents', async ({
  page,
  workbench,
  api,
}) => {
  const folder = temporaryFolder()
  for (const [name, text] of Object.entries(CLAUDE_FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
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
