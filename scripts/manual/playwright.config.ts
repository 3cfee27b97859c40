import { defineConfig } from '@playwright/test'
import base from '../../playwright.config'

export default defineConfig({
  ...base,
  projects: [{ testDir: '.', testMatch: '*.capture.ts' }],
  outputDir: '../../test-results',
  workers: 1,
  use: { ...base.use, viewport: { width: 1280, height: 800 }, colorScheme: 'light' },
})
