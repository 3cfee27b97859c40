import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { chromium } from '@playwright/test'
import { binOf, fail, node, run } from './run.js'

const { env } = process

const within = (folders, names) => names.flatMap((name) => folders.filter(Boolean).map((folder) => join(folder, name)))
const onPath = (...names) => within((env.PATH ?? '').split(delimiter), names)

function installedBrowsers() {
  if (process.platform === 'win32')
    return within(
      [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA],
      [
        'Google/Chrome/Application/chrome.exe',
        'Microsoft/Edge/Application/msedge.exe',
        'Chromium/Application/chrome.exe',
      ],
    )
  if (process.platform === 'darwin')
    return within(
      ['/Applications', join(homedir(), 'Applications')],
      ['Google Chrome', 'Microsoft Edge', 'Chromium'].map((name) => `${name}.app/Contents/MacOS/${name}`),
    )
  // The headless shell opens a page in a fraction of the time.
  return onPath(
    'chromium-headless-shell',
    'google-chrome',
    'google-chrome-stable',
    'microsoft-edge',
    'chromium',
    'chromium-browser',
  )
}

/** The browser for the tests: the one in TURNSCOPE_BROWSER, else an installed one, else Playwright's download. */
export function findBrowser() {
  const chosen = env.TURNSCOPE_BROWSER
  if (chosen && !existsSync(chosen))
    fail(`TURNSCOPE_BROWSER is ${chosen}, which does not exist. Give the full path of Chrome, Edge or Chromium.`)
  return chosen || [...installedBrowsers(), chromium.executablePath()].find(existsSync)
}

export function installBrowser() {
  if (findBrowser()) return
  console.error('Installing a browser for the tests…')
  const playwright = binOf('@playwright/test', 'playwright')
  const hasApt = process.getuid?.() === 0 && onPath('apt-get').some(existsSync)
  const apt = (...args) => run('apt-get', ['-qq', ...args], { env: { ...env, DEBIAN_FRONTEND: 'noninteractive' } })

  const downloaded = node([playwright, 'install', '--no-shell', 'chromium'])
  if (hasApt && downloaded) node([playwright, 'install-deps', 'chromium'])
  else if (hasApt) {
    apt('update')
    apt('install', '--yes', '--no-install-recommends', 'chromium-headless-shell', 'fonts-liberation')
  }
  if (!findBrowser())
    fail('No browser was found or could be installed. Install Chrome, Edge or Chromium, or set TURNSCOPE_BROWSER.')
}
