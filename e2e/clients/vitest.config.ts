import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { root: import.meta.dirname, include: ['clients.test.ts'], testTimeout: 300_000, reporters: 'verbose' },
})
