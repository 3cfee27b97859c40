import { defineConfig } from 'vitest/config'

/** These share their modules, since loading the SDKs and the tokenizer for each file takes longer than its tests. */
const PROXY_TESTS = ['lib/proxy/**/*.test.ts']

const project = (test: { name: string; include: string[]; exclude?: string[]; isolate?: boolean }) => ({
  resolve: { alias: { '@': import.meta.dirname } },
  test: { testTimeout: 60_000, hookTimeout: 60_000, ...test },
})

export default defineConfig({
  test: {
    projects: [
      project({ name: 'unit', include: ['{app,components,lib,scripts}/**/*.test.ts'], exclude: PROXY_TESTS }),
      project({ name: 'proxy', include: PROXY_TESTS, isolate: false }),
    ],
    globalSetup: 'scripts/build-threads.js',
    // The default leaves a core idle, which on two is half.
    maxWorkers: '100%',
  },
})
