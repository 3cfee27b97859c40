import { join } from 'node:path'
import { runCli, temporaryFolder } from '../../e2e/support/server'
import { SELECTED_STEP, signedInPage, timeToShow } from '../support/browser'
import { figure, type Row, time } from '../support/table'
import { startTaskMock } from '../support/task'
import { startTurnscope } from '../support/turnscope'

const TABS = ['Observations', 'Timeline', 'What if', 'Audit', 'Bill', 'Flame', 'Context', 'Raw']

/** What can be done with one run, on a short one and a long one. */
export async function* features(): AsyncGenerator<Row> {
  const [mock, server] = await Promise.all([startTaskMock(), startTurnscope()])
  const ids = [await server.run(mock.task(5, 2000)), await server.run(mock.task(500, 2000))]
  const folder = temporaryFolder()
  const page = await signedInPage(server)

  async function api(path: string, body?: object): Promise<void> {
    const response = await server.request(`runs/${path}`, body && { method: 'POST', body: JSON.stringify(body) })
    await response.body?.pipeTo(new WritableStream())
  }
  async function cli(...args: string[]): Promise<void> {
    const { status, stderr } = await runCli(args, { home: server.home })
    if (status !== 0) throw new Error(`${args[0]} failed: ${stderr}`)
  }
  const works: Record<string, (id: string) => Promise<void>> = {
    'API: summary and bill': (id) => api(id),
    'API: search in the run': (id) => api(`${id}/search?q=the`),
    'API: what-if with pages': (id) => api(`${id}/what-if`, { policy: 'window:200' }),
    'API: replay': (id) => api(`${id}/replay`, {}),
    'API: export a run file': (id) => api(`${id}/export?format=run`),
    'API: export CSV': (id) => api(`${id}/export?format=csv`),
    'API: export OTLP': (id) => api(`${id}/export?format=otlp`),
    'CLI: inspect': (id) => cli('inspect', id),
    'CLI: export a page': (id) => cli('export', id, '--format', 'html', '--out', join(folder, id)),
    'CLI: replay': (id) => cli('replay', id),
  }
  async function row(name: string, measure: (id: string) => Promise<number>): Promise<Row> {
    const times = [await measure(ids[0]), await measure(ids[1])]
    return { measure: `${name}, 5 and 500 iterations`, result: times.map((ms) => figure(ms, 'ms')).join(' and ') }
  }
  for (const [name, work] of Object.entries(works)) yield row(name, (id) => time(() => work(id), 3))

  yield row('Page: longest task in its tabs', async (id) => {
    await timeToShow(page, `${server.url}/?run=${id}&view=graph`, SELECTED_STEP)
    await page.waitForTimeout(1000)
    await page.evaluate(() => longTasks.splice(0))
    for (const name of TABS) {
      await page.getByRole('tab', { name }).click()
      await page.waitForTimeout(500)
    }
    return page.evaluate(() => Math.max(50, ...longTasks))
  })
  await Promise.all([page.close(), mock.close(), server.stop()])
}
