import { expect, test } from '../../e2e/support/fixtures'
import { importShippedSlice } from '../../e2e/support/shipped-slice'

test('spend', async ({ page, server, workbench }) => {
  await importShippedSlice(server)
  await workbench.open(server, '/runs?by=version')
  const overview = page.getByRole('region', { name: 'Overview' })
  await expect(overview).toContainText('Cost per run fell')
  await overview.screenshot({ path: 'docs/images/spend.png' })
  await workbench.tab('Compare')
  await expect(overview).toContainText('95% interval')
  await overview.screenshot({ path: 'docs/images/compare-runs.png' })
})
