// Fits the table by which a large import estimates tokens, rewrites it and prints the held-out errors.
import { hash } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { binOf, node, root } from './run.js'

const source = join(root, 'lib/import/build/rough-tokens')
const outfile = join(root, 'node_modules/.cache/rough-tokens.cjs')
buildSync({ entryPoints: [`${source}.ts`], outfile, bundle: true, platform: 'node' })
const { CHARACTER_KINDS, KIND_OF, LINE_END } = createRequire(import.meta.url)(outfile)

const SAMPLES = 1600
const LENGTH = 500
/** In hundredths of a token. No character is free, and none is worth more than two tokens. */
const LEAST = 2
const MOST = 200
const OTHER = CHARACTER_KINDS.length ** 2

function textsIn(folder, ending) {
  const paths = readdirSync(join(root, folder), { recursive: true }).filter((path) => ending.test(path))
  return paths.toSorted().map((path) => readFileSync(join(root, folder, path), 'utf8'))
}
const textIn = (folder, ending) => textsIn(folder, ending).join('\n')
const lines = (line) =>
  Array.from({ length: 20_000 }, (_, n) => line(n, hash('sha256', String(n), 'buffer'))).join('\n')

const prose = textIn('node_modules/next/dist/docs', /\.md$/)
const manifests = textsIn('node_modules', /^[^\\/]+[\\/]package\.json$/)
const TEXTS = {
  markdown: prose,
  prose: prose.match(/^[A-Z][a-z]+ .{60,}$/gm).join('\n\n'),
  javascript: textIn('node_modules/next/dist/esm/server', /\.js$/),
  typescript: textIn('node_modules/zod/src', /\.ts$/),
  json: manifests.join('\n'),
  'compact json': manifests.map((text) => JSON.stringify(JSON.parse(text))).join('\n'),
  records: lines((n, bytes) => JSON.stringify({ id: n * 7919, status: 'shipped', total: bytes.readUInt16BE() / 100 })),
  numbers: lines((n, bytes) => `${n}, ${bytes.readUInt32BE() / 1000} ${bytes[5]}`),
  hex: lines((_, bytes) => bytes.toString('hex')),
  base64: lines((_, bytes) => bytes.toString('base64')),
}

/** How often each pair of kinds occurs for each hundredth of a token, so that a perfect table sums the row to 1. */
function rowOf(text) {
  const row = new Float64Array(OTHER + 1)
  const share = 0.01 / countTokens(text, { disallowedSpecial: new Set() })
  let before = LINE_END
  for (const unit of text.split('')) {
    const kind = KIND_OF[unit.charCodeAt(0)]
    row[kind === undefined ? OTHER : before * CHARACTER_KINDS.length + kind] += share
    before = kind ?? before
  }
  return row
}
const errorOf = (row, table) => row.reduce((sum, count, term) => sum + count * table[term], -1)

/** Least squares of the relative error, by coordinate descent. */
function fit(rows) {
  const table = Array.from({ length: OTHER + 1 }, () => 50)
  const errors = rows.map((row) => errorOf(row, table))
  for (let round = 0; round < 300; round++)
    table.forEach((value, term) => {
      const slope = rows.reduce((sum, row, index) => sum + row[term] * errors[index], 0)
      const curve = rows.reduce((sum, row) => sum + row[term] ** 2, 0)
      table[term] = curve > 0 ? Math.min(MOST, Math.max(LEAST, value - slope / curve)) : value
      rows.forEach((row, index) => (errors[index] += row[term] * (table[term] - value)))
    })
  return table.map(Math.round)
}

// The first half of each text is fitted, and the second held out.
const sets = Object.entries(TEXTS).map(([name, text]) => {
  const startOf = (index) => Math.floor((index * (text.length - LENGTH)) / SAMPLES)
  const rows = Array.from({ length: SAMPLES }, (_, index) => rowOf(text.slice(startOf(index), startOf(index) + LENGTH)))
  return { name, fitted: rows.slice(0, SAMPLES / 2), heldOut: rows.slice(SAMPLES / 2) }
})
const table = fit(sets.flatMap(({ fitted }) => fitted))
const adds = CHARACTER_KINDS.map((_, before) =>
  table.slice(before * CHARACTER_KINDS.length, (before + 1) * CHARACTER_KINDS.length),
)
writeFileSync(`${source}.json`, JSON.stringify({ adds, otherAdds: table[OTHER] }))
node([binOf('oxfmt'), `${source}.json`])

console.table(
  sets.map(({ name, heldOut }) => {
    const errors = heldOut.map((row) => Math.abs(errorOf(row, table))).toSorted((a, b) => a - b)
    const at = (share) => `${(errors[Math.floor(errors.length * share)] * 100).toFixed(1)}%`
    return { text: name, median: at(0.5), '90th percentile': at(0.9) }
  }),
)
