import { SELECTED_STEP, signedInPage, timesToSelect, timeToShow } from '../support/browser'
import { storeRepeated } from '../support/long-run'
import { atMost, figure, median, repeated, type Row, typical } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const FRAME_MS = 1000 / 60

export async function* long(): AsyncGenerator<Row> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  await storeRepeated(server.home, await server.run(mock.task(200, 2000)), 50)
  const url = `${server.url}/?run=long`
  const page = await signedInPage(server)
  yield atMost('Open 10,000 × 2 kB', median(await repeated(3, () => timeToShow(page, url, SELECTED_STEP))), 2000, 'ms')

  await page.waitForTimeout(2000)
  const gaps = await page.locator('[data-graph]').evaluate(async (graph) => {
    graph.scrollTop = graph.scrollHeight / 2
    const frames: number[] = []
    for (let frame = 0; frame < 300; frame++) {
      frames.push(await new Promise(requestAnimationFrame))
      graph.scrollTop += 40
    }
    return frames.slice(1).map((at, index) => at - frames[index])
  })
  const frames = gaps.reduce((sum, gap) => sum + Math.max(1, Math.round(gap / FRAME_MS)), 0)
  const longest = `longest ${figure(Math.max(...gaps), 'ms')}`
  yield atMost('Frames dropped scrolling it at 2,400 px a second', 100 * (1 - gaps.length / frames), 5, '%', longest)
  yield typical('Select a step in it', await timesToSelect(page, 20), 50)
  await Promise.all([page.close(), mock.close(), server.stop()])
}
