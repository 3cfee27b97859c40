// Rewrites the shipped price list from the data that genai-prices publishes, or from a copy of it and its date.
import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { fail, root } from './run.js'

const [file, day] = process.argv.slice(2)
if (file && !/^\d{4}-\d\d-\d\d$/.test(day ?? '')) fail('Usage: node scripts/update-prices.js [FILE YYYY-MM-DD]')

const folder = join(root, 'lib/cost/prices')
const outfile = join(root, 'node_modules/.cache/update-prices.cjs')
const contents = `export * from './fetch-list'; export * from './read-published'`
buildSync({ stdin: { contents, resolveDir: folder }, outfile, bundle: true, platform: 'node', packages: 'external' })
const { fetchList, readPublished, whyStaler } = createRequire(import.meta.url)(outfile)

const target = join(folder, 'shipped.json')
const list = file
  ? readPublished(readFileSync(file, 'utf8'), day)
  : await fetchList().catch(({ message }) => fail(message))
const staler = whyStaler(list, JSON.parse(readFileSync(target, 'utf8')))
if (staler) fail(`The shipped list was kept. ${staler}`)

// A model on each line, so that a change reads well in a diff.
writeFileSync(target, `${JSON.stringify(list).replaceAll('{"id":', '\n{"id":')}\n`)
console.log(`${list.vendors.flatMap(({ models }) => models).length} models, as published on ${list.date}.`)
