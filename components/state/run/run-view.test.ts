import { afterEach, expect, test, vi } from 'vitest'
import { runOf } from '@/lib/cost/runs.test-support'
import { foldEvents } from '@/lib/trace/fold'
import { layOut } from './layout'
import { createRunView } from './run-view'

const { events } = runOf([{ calls: [{}] }, {}])

afterEach(async () => {
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
  vi.useRealTimers()
  await vi.dynamicImportSettled()
})

test('two views keep their own run, selection and bill', () => {
  // A bill that seemed slow would be done in slices.
  vi.spyOn(performance, 'now').mockReturnValue(0)
  const [one, other] = [createRunView(), createRunView()]
  one.showLines(events)
  other.showLines(events)
  one.select(one.getState().layout.nodes[0].id, { rewind: true })
  expect(one.bills.getState().billed.bill.calls).toHaveLength(0)
  expect(other.getState().selected).toBeUndefined()
  expect(other.bills.getState().billed.bill.calls).toHaveLength(2)
  one.stopFollowing()
  expect(one.getState().whole).toBeUndefined()
  expect(other.getState().whole.events).toHaveLength(events.length)
})

test('a closed view stops asking, also for a run that it was given after it closed', async () => {
  vi.useFakeTimers()
  const fetch = vi.fn(async () => new Response(''))
  vi.stubGlobal('fetch', fetch)
  const view = createRunView()
  const close = view.mount()
  view.followRun('a', {})
  await vi.advanceTimersByTimeAsync(2000)
  expect(fetch).toHaveBeenCalledTimes(2)
  close()
  view.followRun('b', {})
  await vi.advanceTimersByTimeAsync(10_000)
  expect(fetch).toHaveBeenCalledTimes(3)
})

test('a run that is read in slices is shown whole, and not at all once another has been opened', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 20))
  const lines = events.map((event) => `${JSON.stringify(event)}\n`).join('')
  const headers = { 'turnscope-events': String(events.length) }
  vi.stubGlobal('fetch', async (url) => new Response(url.endsWith('from=0') ? lines : '', { headers }))
  const view = createRunView()
  const shown = new Set()
  view.subscribe(({ id, whole, layout }) => whole && shown.add(`${id} ${whole.events.length} ${layout.nodes.length}`))
  view.followRun('left', { adopt: false })
  while (vi.getTimerCount() === 0) await new Promise(setImmediate)
  view.followRun('kept', { adopt: false })
  while (!view.getState().selected) {
    await new Promise(setImmediate)
    vi.runOnlyPendingTimers()
  }
  expect([...shown]).toEqual([`kept ${events.length} ${layOut(foldEvents(events), () => true).nodes.length}`])
  view.stopFollowing()
})
