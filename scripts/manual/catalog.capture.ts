import { expect } from '../../e2e/support/fixtures'
import { notesServer } from '../../e2e/support/notes-server'
import { test } from '../../e2e/support/tools'

test('catalog changes', async ({ tools, page }) => {
  const notes = notesServer()
  await tools.addServer(
    JSON.stringify({ mcpServers: { notes: { command: 'node', args: [`${notes.folder}/server.js`] } } }),
  )
  await page.getByRole('button', { name: /^Changes / }).click()
  await tools.button('Keep a snapshot').click()
  notes.release()
  await tools.button('Reconnect').click()
  await expect(page.getByRole('status', { name: 'Summary' })).toContainText('2 breaking changes')
  await page.screenshot({ path: 'docs/images/catalog-changes.png', clip: { x: 0, y: 0, width: 1280, height: 500 } })
})
