// Fits the token model to billed requests, rewrites its coefficients and prints the held-out errors.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { binOf, fail, node, root } from './run.js'

const folder = process.argv[2] ?? fail('Usage: node scripts/fit-tokens.js FOLDER_OF_JSONL_FILES')
const outfile = join(root, 'node_modules/.cache/fit-tokens.cjs')
const entryPoints = [join(root, 'lib/cost/framing/fit.ts')]
buildSync({ entryPoints, outfile, bundle: true, platform: 'node', packages: 'external' })
const { fitFramings, heldOutErrors, readSamples } = createRequire(import.meta.url)(outfile)

const files = readdirSync(folder)
  .filter((name) => name.endsWith('.jsonl'))
  .toSorted()
  .map((name) => ({ name, samples: readSamples(readFileSync(join(folder, name), 'utf8')) }))

const target = join(root, 'lib/cost/framing/fitted.json')
writeFileSync(target, JSON.stringify(fitFramings(files.flatMap(({ samples }) => samples)), null, 2))
node([binOf('oxfmt'), target])

const percent = (share) => `${(share * 100).toFixed(1)}%`
console.table(
  files.map(({ name, samples }) => {
    const { median, p90 } = heldOutErrors(samples)
    return { file: name, requests: samples.length, median: percent(median), '90th percentile': percent(p90) }
  }),
)
