// npm run bench [-- MEASURE…]: builds the product, bundles the benchmarks and runs them.
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { node, root } from '../scripts/run.js'

if (!node(['scripts/build.js'])) process.exit(1)
const { build } = await import('esbuild')
const outfile = join(root, 'bench/.cache/main.js')

/** The project's scripts find its root from where they are, so they stay there. */
const keepScripts = {
  name: 'keep-scripts',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\..*\/scripts\/\w+\.js$/ }, ({ resolveDir, path }) => ({
      path: pathToFileURL(join(resolveDir, path)).href,
      external: true,
    })),
}
await build({
  entryPoints: [join(root, 'bench/main.ts')],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  plugins: [keepScripts],
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url)" },
})
await import(pathToFileURL(outfile).href)
