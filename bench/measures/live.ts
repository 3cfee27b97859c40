import { setTimeout } from 'node:timers/promises'
import { signedInPage, timeToShow } from '../support/browser'
import { type Row, typical } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const PAGES = 500
const WATCHED = 40
const MODEL_MS = 250

/** From the time in an event until its step is drawn, over the end of a long run whose model takes a moment to reply. */
export async function* live(): AsyncGenerator<Row> {
  let arrive = () => {}
  let watch = () => {}
  const arrived = new Promise<void>((resolve) => (arrive = resolve))
  const watching = new Promise<void>((resolve) => (watch = resolve))
  const mock = await startTaskMock((read) => {
    if (read < PAGES - WATCHED) return undefined
    arrive()
    return watching.then(() => setTimeout(MODEL_MS))
  })
  const server = await startTurnscope()
  const task = mock.task(PAGES, 2000)
  const id = await server.begin(task)
  const page = await signedInPage(server)
  await arrived
  await timeToShow(page, `${server.url}/?run=${id}&view=graph`, '[data-step]')
  await page.waitForTimeout(1000)

  const drawn = await page.evaluateHandle(() => {
    const times: Record<string, number> = {}
    new MutationObserver(() => {
      const steps = [...document.querySelectorAll<HTMLElement>('[data-step]')].map(({ dataset }) => dataset.step!)
      void painted().then(() => steps.forEach((step) => (times[step] ??= Date.now())))
    }).observe(document.querySelector('[data-graph]')!, { childList: true, subtree: true })
    return times
  })
  const from = Date.now()
  watch()
  await server.ended(id, task)
  await page.locator('[data-kind=stop]').waitFor()
  const times = await drawn.jsonValue()
  const lines = (await (await server.request(`runs/${id}/events`)).text()).trim().split('\n')
  const steps = lines
    .map((line) => JSON.parse(line))
    .filter(({ type, at }) => at >= from && /^(model-started|call-(guarded|started|observed))$/.test(type))
  const delays = steps.map(({ seq, at }) => (times[seq] ?? Infinity) - at)
  yield typical('An event reaches the screen at iteration 500', delays, 50)
  await Promise.all([page.close(), mock.close(), server.stop()])
}
