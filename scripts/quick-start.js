// Most of a short command's time is spent reading its own code. These esbuild plugins leave it less to read.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

/** Half of zod is its messages in other languages, which nothing asks for. English is imported by its own path. */
const withoutLocales = {
  name: 'without-locales',
  setup: (build) =>
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: 'export {}' })),
}

const parsed = (value) => `JSON.parse(${JSON.stringify(JSON.stringify(value))})`

/** V8 reads JSON several times as fast as it reads the same value as code. */
const dataAsJson = {
  name: 'data-as-json',
  setup(build) {
    build.onLoad({ filter: /prices[\\/]shipped\.json$/ }, ({ path }) => ({
      contents: `export default ${parsed(JSON.parse(readFileSync(path, 'utf8')))}`,
    }))
    build.onLoad({ filter: /cjs[\\/]bpeRanks[\\/]o200k_base\.js$/ }, ({ path }) => ({
      contents: `module.exports = { __esModule: true, default: ${parsed(createRequire(path)(path).default)} }`,
    }))
  },
}

export const quickStart = [withoutLocales, dataAsJson]
