import { expect, test } from '../../e2e/support/fixtures'
import { importWastefulSessions } from '../../e2e/support/wasteful-sessions'

test('advice', async ({ page, server, workbench }) => {
  await importWastefulSessions(server)
  await workbench.open(server, '/runs?tab=Advice')
  const overview = page.getByRole('region', { name: 'Overview' })
  await overview.getByRole('button', { name: /Stop Edit/ }).click()
  await expect(overview).toContainText('Read a file before')
  await overview.screenshot({ path: 'docs/images/advice.png' })
})
