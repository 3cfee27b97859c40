import type { Page } from '@playwright/test'

export const PAGES = ['/', '/learn', '/runs', '/tools', '/experiments', '/calculator']

/** The bytes of JavaScript that cross the network from asking for an address until it is quiet, lazy parts included. */
export async function scriptBytesOf(page: Page, url: string): Promise<number> {
  await page.goto(url)
  await page.locator('main > *').first().waitFor()
  await page.waitForLoadState('networkidle')
  return page.evaluate(() =>
    (performance.getEntriesByType('resource') as PerformanceResourceTiming[])
      .filter(({ name }) => new URL(name).pathname.endsWith('.js'))
      .reduce((sum, { transferSize }) => sum + transferSize, 0),
  )
}
