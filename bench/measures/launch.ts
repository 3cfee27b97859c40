import { setTimeout } from 'node:timers/promises'
import { startServer } from '../../e2e/support/server'
import { newPage, SELECTED_STEP, signedInPage, timeToShow } from '../support/browser'
import { atMost, figure, median, repeated, type Row } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const REST_MS = 20_000

/** From starting the command, on a new data folder, until an open browser with an empty cache has drawn the playground. */
async function timeLaunch(): Promise<number[]> {
  const page = await newPage()
  const start = Date.now()
  const server = await startServer()
  const linked = Date.now() - start
  const shown =
    (await timeToShow(page, server.link, '[data-graph]')) + (await page.evaluate(() => performance.timeOrigin))
  await Promise.all([page.close(), server.stop()])
  return [shown - start, linked]
}

export async function* launch(): AsyncGenerator<Row> {
  const rounds = await repeated(5, timeLaunch)
  const [shown, linked] = [0, 1].map((index) => median(rounds.map((round) => round[index])))
  yield atMost('Launch to first page', shown, 1000, 'ms', `link after ${figure(linked, 'ms')}`)

  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  const page = await signedInPage(server)
  const fresh = `${figure((await server.usage()).bytes / 1e6, 'MB')} before it`
  await timeToShow(page, `${server.url}/?run=${await server.run(mock.task(10, 2000))}`, SELECTED_STEP)
  await setTimeout(REST_MS)
  yield atMost('Server memory at rest after a run', (await server.usage()).bytes / 1e6, 200, 'MB', fresh)
  await Promise.all([page.close(), mock.close(), server.stop()])
}
