import { expect, onTestFinished, test } from 'vitest'
import { personalPools } from './personal-pools'
import { awkward, call, none } from './servers.test-support'

test('an idle program is ended and starts again, and one in a call is left alone', async () => {
  const pools = personalPools({})
  onTestFinished(() => pools.close())
  const pool = pools.of('ada')
  const tools = await pool.tools('s', awkward(), none)
  const before = await call(tools, 'pid')
  await pool.stopIdle(Date.now() - 60_000)
  expect([pool.programs(), pools.of('bob').programs()]).toEqual([1, 0])

  const stop = new AbortController()
  const hanging = call(tools, 'hang', {}, stop.signal).catch(() => {})
  await call(tools, 'pid')
  await pool.stopIdle(Infinity)
  expect(pool.programs()).toBe(1)
  stop.abort()
  await hanging
  await pool.stopIdle(Infinity)
  expect(pool.programs()).toBe(0)
  expect((await call(tools, 'pid')).text).not.toBe(before.text)
})
