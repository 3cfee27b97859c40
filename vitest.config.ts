import { defineConfig } from 'vitest/config'

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{app,components,lib,scripts}/**/*.test.ts'],
    globalSetup: 'scripts/build-threads.js',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // The default leaves a core idle, which on two is half.
    maxWorkers: '100%',
  },
})
