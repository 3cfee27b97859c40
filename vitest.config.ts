import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { sep } from 'node:path'
import { defineConfig } from 'vitest/config'

/** Signs that a test changes what a whole process shares: modules, the environment, timers, prices or the server's engine. */
const CHANGES_PROCESS =
  /vi\.(mock|stub|spyOn|useFakeTimers)|process\.env\.\w+ =|globalThis\.|[pP]rices|OwnPrice|\/http\//

/** These share their modules, since loading the SDKs and the tokenizer for each file takes longer than its tests. */
const SHARING = readdirSync('lib', { recursive: true, encoding: 'utf8' })
  .map((path) => `lib/${path.replaceAll(sep, '/')}`)
  .filter((path) => path.endsWith('.test.ts') && !/^lib\/(http|cli|lessons|proxy)\//.test(path))
  .filter((path) => !CHANGES_PROCESS.test(readFileSync(path, 'utf8')))
const PROXY = ['lib/proxy/**/*.test.ts']

const project = (test: { name: string; include: string[]; exclude?: string[]; isolate?: boolean }) => ({
  resolve: { alias: { '@': import.meta.dirname } },
  test: { testTimeout: 120_000, hookTimeout: 120_000, ...test },
})

export default defineConfig({
  test: {
    projects: [
      project({
        name: 'isolated',
        include: ['{app,components,lib,scripts}/**/*.test.ts'],
        exclude: [...SHARING, ...PROXY],
      }),
      project({ name: 'sharing', include: SHARING, isolate: false }),
      project({ name: 'proxy', include: PROXY, isolate: false }),
    ],
    globalSetup: 'scripts/build-threads.js',
    // The default leaves a core idle, which on two is half, and a test waits for part of its time.
    maxWorkers: availableParallelism() + 1,
  },
})
