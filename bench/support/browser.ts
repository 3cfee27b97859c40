import { type Browser, chromium, type Page } from '@playwright/test'
import config from '../../playwright.config'
import { installBrowser } from '../../scripts/browser.js'
import type { Turnscope } from './turnscope'

declare global {
  /** Resolves, as `performance.now()`, once the frame that is being prepared has been drawn. */
  var painted: () => Promise<number>
  /** How long each main-thread task of over 50 ms took. */
  var longTasks: number[]
}

let browser: Browser | undefined

/** A page with an empty cache, in a browser that can reach nothing but this machine. */
export async function newPage(): Promise<Page> {
  const { launchOptions, viewport } = config.use!
  const args = [...launchOptions!.args!, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']
  if (!browser) installBrowser()
  browser ??= await chromium.launch({ ...launchOptions, args })
  const page = await browser.newPage({ viewport })
  page.setDefaultTimeout(120_000)
  await page.addInitScript(() => {
    globalThis.painted = () =>
      new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))))
    globalThis.longTasks = []
    new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    })
  })
  return page
}

export const closeBrowser = async (): Promise<void> => browser?.close()

/** A page that has been to the playground once, and so has the token and the scripts. */
export async function signedInPage({ link }: Turnscope): Promise<Page> {
  const page = await newPage()
  await page.goto(link)
  await page.locator('[data-graph]').waitFor()
  return page
}

/** Milliseconds from asking for an address until something that matches `selector` has been drawn. */
export async function timeToShow(page: Page, url: string, selector: string): Promise<number> {
  await page.goto('about:blank')
  await page.goto(url, { waitUntil: 'commit' })
  return page.evaluate(async (selector) => {
    let at = 0
    for (let found = false; !found; at = await painted()) {
      if (at > 120_000) throw new Error(`${selector} did not appear.`)
      found = document.querySelector(selector) !== null
    }
    return at
  }, selector)
}

export const SELECTED_STEP = '[data-step][aria-current]'
const GRAPH = { id: 'data-step', selected: SELECTED_STEP }
export const TABLE = { id: 'aria-rowindex', selected: '[role=row][aria-selected=true]' }

/** Clicks steps that are in view, one after another. Each time is from the click until the next frame is drawn. */
export async function timesToSelect(page: Page, count: number, view = GRAPH): Promise<number[]> {
  const times: number[] = []
  for (let index = 0; index < count; index++) {
    // One that is drawn beyond the edge may be gone by the time it is scrolled to.
    const ids = await page.locator(`[${view.id}]:not(${view.selected}, .sticky)`).evaluateAll(
      (steps, id) =>
        steps.flatMap((step) => {
          const { x, y, width, height } = step.getBoundingClientRect()
          return step.contains(document.elementFromPoint(x + width / 2, y + height / 2)) ? step.getAttribute(id) : []
        }),
      view.id,
    )
    const step = page.locator(`[${view.id}="${ids[(index * 5) % ids.length]}"]`)
    await step.hover()
    await page.waitForTimeout(150)
    const timing = await step.evaluateHandle(
      (element, selected) => ({
        ms: new Promise<Event>((resolve) => element.addEventListener('click', resolve)).then(async ({ timeStamp }) => {
          const at = await painted()
          if (!element.matches(selected)) throw new Error('The click selected nothing.')
          return at - timeStamp
        }),
      }),
      view.selected,
    )
    await step.click()
    times.push(await timing.evaluate(({ ms }) => ms))
  }
  return times
}
