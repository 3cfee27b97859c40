import { defineConfig } from '@playwright/test'
import { findBrowser } from './scripts/browser.js'

// Every spec starts its own server from dist/, so run `npm run build` first.
export default defineConfig({
  projects: [
    { name: 'browser', testDir: 'e2e', testMatch: '*.spec.ts' },
    { name: 'package', testDir: 'scripts', testMatch: '*.spec.ts' },
  ],
  // A test waits for part of its time, so on two cores a third worker fills the gaps.
  workers: 3,
  retries: 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    browserName: 'chromium',
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: findBrowser(),
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-gpu',
        '--disable-quic',
        '--disable-sync',
        '--no-first-run',
      ],
    },
  },
})
