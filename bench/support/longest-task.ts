import type { Page } from '@playwright/test'

/** The page has done what it was asked once it is idle for most of so long. */
const QUIET_MS = 1000

interface TraceEvent {
  name: string
  tid: number
  /** In microseconds of the thread's own processor time. */
  tdur?: number
  args: { name?: string }
}

/** Not by long tasks, since work that is done in slices gives none. */
async function settled(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page)
  await session.send('Performance.enable')
  async function busyMs(): Promise<number> {
    const { metrics } = await session.send('Performance.getMetrics')
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration')!.value
  }
  for (let before = -Infinity, now = await busyMs(); now - before > QUIET_MS / 10; now = await busyMs()) {
    before = now
    await page.waitForTimeout(QUIET_MS)
  }
  await session.detach()
}

/** The longest task that an action gives the page, in milliseconds of processor time, which other programs barely move. */
export async function longestTask(page: Page, action: () => Promise<unknown>): Promise<number> {
  const browser = page.context().browser()!
  await browser.startTracing(page, { categories: ['-*', 'disabled-by-default-devtools.timeline'] })
  await action()
  await settled(page)
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents
  const mainThreads = new Set(events.filter(({ args }) => args.name === 'CrRendererMain').map(({ tid }) => tid))
  const tasks = events.filter(({ name, tid }) => name === 'RunTask' && mainThreads.has(tid))
  if (tasks.length === 0) throw new Error('The trace names no task of the page.')
  return tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur / 1000), 0)
}
