import { SELECTED_STEP, signedInPage, timesToSelect, timeToShow } from '../support/browser'
import { atMost, figure, median, repeated, type Row, typical } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const PAGES = 10_000
const FRAME_MS = 1000 / 60

/** The scripted model asks for the pages: a model behind HTTP would be sent 100 GB over such a run. */
const scripted = (tool: string, answer: string) => ({
  model: 'scripted',
  script: [
    {
      message: '',
      rules: [
        { when: { saw: { [tool]: `\\nPage ${PAGES}\\n` } }, say: answer },
        {
          when: { saw: { [tool]: '\\nPage (?<page>\\d+)\\n' } },
          call: [{ tool, args: { page: '{{= page + 1}}', size: 2000 } }],
        },
        { call: [{ tool, args: { page: 1, size: 2000 } }] },
      ],
    },
  ],
})

export async function* long(): AsyncGenerator<Row> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  const task = mock.task(PAGES, 2000)
  const url = `${server.url}/?run=${await server.run(task, scripted(task.tool.name, task.answer))}`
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
