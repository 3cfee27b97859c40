// Times the Runs page's use cases on a data folder of synthetic runs.
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { fail, node, root } from './run.js'

if (!process.argv[2]) fail('Usage: node scripts/bench-runs.js SPARE_FOLDER [RUNS]')
const outfile = join(root, 'node_modules/.cache/bench-runs.mjs')
const entryPoints = [join(root, 'bench/runs.ts')]
const banner = { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url)" }
buildSync({ entryPoints, outfile, banner, bundle: true, platform: 'node', format: 'esm', packages: 'external' })
node([outfile, ...process.argv.slice(2)])
