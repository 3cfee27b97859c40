import { SELECTED_STEP, signedInPage, TABLE, timeToShow } from '../support/browser'
import { longestTask } from '../support/longest-task'
import { longSession, manyTurns, parallelCalls, toolsOf } from '../support/screen-inputs'
import { atMost, median, repeated, type Row } from '../support/table'
import { startTurnscope } from '../support/turnscope'

const SHOWN = `${SELECTED_STEP}, ${TABLE.selected}`

/** The longest that the page does not answer, on inputs that are far larger than usual. */
export async function* freezes(): AsyncGenerator<Row> {
  const server = await startTurnscope()
  const page = await signedInPage(server)
  const row = async (name: string, action: () => Promise<unknown>) =>
    atMost(`Longest task ${name}`, median(await repeated(3, () => longestTask(page, action))), 100, 'ms')
  const opening = (id: string) => () => timeToShow(page, `${server.url}/?run=${id}`, SHOWN)

  await server.api('scenarios/many', { scenario: { name: 'Many', tools: toolsOf(1000) } }, 'PUT')
  await page.goto(`${server.url}/tools`)
  await page.getByLabel('Scenario', { exact: true }).selectOption('many')
  await page.getByText(/^get_\w+_0$/).click()
  await page.getByRole('tab', { name: 'Wording' }).click()
  for (const name of ['Description', 'Search the catalog']) {
    // Focused beforehand, since finding a field by its name is itself work for the page.
    await page.getByLabel(name, { exact: true }).focus()
    yield row(`typing among 1,000 tools: ${name}`, () => page.keyboard.type('get the list ', { delay: 200 }))
  }

  yield row('opening 300 turns', opening(await manyTurns(server, 300)))
  yield row('opening 2,000 parallel calls', opening(await parallelCalls(server, 2000)))
  yield row('opening a session of 290 MB', opening(await longSession(server, 290e6)))
  await Promise.all([page.close(), server.stop()])
}
