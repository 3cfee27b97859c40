import { SESSION } from '../components/run/table/session.test-support'
import { expect, test } from './support/fixtures'
import { storeTrace } from './support/turns'

/** Resolves once the page has been drawn at the new width. */
async function resize(page, width) {
  await page.setViewportSize({ width, height: 800 })
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))))
}

test('what is typed in a dialog outlasts a narrower window, whose layout comes once it is closed', async ({
  page,
  workbench,
}) => {
  await workbench.send()
  await workbench.stopped('answered')
  await workbench
    .step(/Result/)
    .first()
    .click()
  await workbench.button('Fork from here').click()
  const observation = page.getByRole('dialog').getByRole('textbox')
  await observation.fill('Half a thou')
  for (const width of [960, 720]) {
    await resize(page, width)
    await expect(observation).toHaveValue('Half a thou')
  }
  await page.keyboard.press('Escape')
  await expect(page.getByRole('tablist', { name: 'Panes' })).toBeVisible()
})

test('the set-up stays open where it was when the inspector moves under the graph', async ({ page, workbench }) => {
  const caps = await workbench.setup('Caps')
  for (const width of [960, 1440]) {
    await resize(page, width)
    await expect(caps).toHaveAttribute('open')
    expect((await workbench.inspector.boundingBox())?.width).toBeCloseTo(340, -1)
  }
})

test('the table, which folds the totals on a laptop, can be left for a narrower window or another page', async ({
  page,
  server,
  workbench,
}) => {
  const calls = page.getByRole('treegrid', { name: 'Calls' })
  await workbench.open(server, `/?run=${await storeTrace(server, SESSION)}`)
  await expect(workbench.button('Unfold the totals')).toBeVisible()
  for (const width of [960, 1440]) {
    await resize(page, width)
    await expect(calls).toBeVisible()
  }
  await expect(workbench.button('Unfold the totals')).toBeVisible()
  await page.getByRole('link', { name: 'Runs', exact: true }).click()
  await expect(page.getByRole('region', { name: 'Overview' })).toBeVisible()
})
