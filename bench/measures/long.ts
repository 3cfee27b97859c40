import type { Page } from '@playwright/test'
import { SELECTED_STEP, signedInPage, TABLE, timesToSelect, timeToShow } from '../support/browser'
import { storeRepeated } from '../support/long-run'
import { atMost, figure, median, repeated, type Row, typical } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const FRAME_MS = 1000 / 60

async function scrolling(page: Page, scroller: string): Promise<Row> {
  await page.waitForTimeout(2000)
  const gaps = await page.locator(scroller).evaluate(async (element) => {
    element.scrollTop = element.scrollHeight / 2
    const frames: number[] = []
    for (let frame = 0; frame < 300; frame++) {
      frames.push(await new Promise(requestAnimationFrame))
      element.scrollTop += 40
    }
    return frames.slice(1).map((at, index) => at - frames[index])
  })
  const frames = gaps.reduce((sum, gap) => sum + Math.max(1, Math.round(gap / FRAME_MS)), 0)
  const longest = `longest ${figure(Math.max(...gaps), 'ms')}`
  return atMost('Frames dropped scrolling it at 2,400 px a second', 100 * (1 - gaps.length / frames), 5, '%', longest)
}

export async function* long(): AsyncGenerator<Row> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  await storeRepeated(server.home, await server.run(mock.task(200, 2000)), 50)
  const url = `${server.url}/?run=long`
  const graph = `${url}&view=graph`
  const page = await signedInPage(server)
  const timeToOpen = async (address: string, shown: string) =>
    median(await repeated(3, () => timeToShow(page, address, shown)))

  yield atMost('Open 10,000 × 2 kB', await timeToOpen(url, TABLE.selected), 2000, 'ms')
  yield await scrolling(page, '[role=treegrid]')
  yield typical('Select a line in it', await timesToSelect(page, 20, TABLE), 50)

  yield atMost('Open it as a graph', await timeToOpen(graph, SELECTED_STEP), 2000, 'ms')
  yield await scrolling(page, '[data-graph]')
  yield typical('Select a step in it', await timesToSelect(page, 20), 50)
  await Promise.all([page.close(), mock.close(), server.stop()])
}
