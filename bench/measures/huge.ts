import { SELECTED_STEP, signedInPage, timeToShow } from '../support/browser'
import { atMost, type Row } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

/** Opens a run whose model was shown 10 MB whole, and looks at all of it in each of the inspector's tabs. */
export async function* huge(): AsyncGenerator<Row> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  const id = await server.run(mock.task(1, 10e6), { observations: 'full' })
  const page = await signedInPage(server)
  const tab = (name: string) => page.getByRole('tab', { name }).click()
  async function loadAll() {
    await page.getByRole('button', { name: 'Load all of it' }).first().click()
    await page.getByRole('slider', { name: 'Window' }).press('End')
  }
  const actions = {
    opening: () => timeToShow(page, `${server.url}/?run=${id}`, SELECTED_STEP),
    'the Step tab': () => page.locator('[data-kind=observe]').click().then(loadAll),
    'the Context tab': async () => {
      await page.locator('[data-kind=decide]').last().click()
      await tab('Context').then(loadAll)
    },
    'the Raw tab': () => tab('Raw').then(() => page.getByRole('button', { name: 'Download the request' }).waitFor()),
  }
  const longest: [number, string][] = []
  for (const [name, action] of Object.entries(actions)) {
    await action()
    await page.waitForTimeout(500)
    longest.push([await page.evaluate(() => Math.max(50, ...longTasks.splice(0))), name])
  }
  const [[ms, where]] = longest.toSorted(([a], [b]) => b - a)
  yield atMost('Longest task with a 10 MB observation', ms, 100, 'ms', ms > 50 ? where : 'or less')
  await Promise.all([page.close(), mock.close(), server.stop()])
}
