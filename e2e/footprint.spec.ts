import { expect, test } from '@playwright/test'
import { footprintOf } from '../bench/support/footprint'
import { PAGES, scriptBytesOf } from '../bench/support/script-bytes'
import { startServer } from './support/server'

test('a run stores and streams at most 6 kB for each result of 2 kB', async () => {
  const [short, long] = await Promise.all([footprintOf(20), footprintOf(120)])
  expect(long.stored - short.stored).toBeLessThanOrEqual(100 * 6000)
  expect(long.streamed).toBeLessThanOrEqual(120 * 6000)
})

test('no page loads more than 300 kB of JavaScript at first', async ({ browser }) => {
  const server = await startServer()
  for (const path of PAGES) {
    const page = await browser.newPage()
    const bytes = await scriptBytesOf(page, server.link.replace('/#', `${path}#`))
    expect(bytes, path).toBeGreaterThan(100_000)
    expect(bytes, path).toBeLessThanOrEqual(300_000)
    await page.close()
  }
  await server.stop()
})
