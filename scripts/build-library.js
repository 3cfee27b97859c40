import { copyFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './run.js'

const TOKENIZER = 'lib/cost/tokenizer/load-library.ts'

/** The tokenizer is most of the bytes, so it is read at its first use, through a `require` that users' bundlers follow. */
const lazyTokenizer = {
  name: 'lazy-tokenizer',
  setup(build) {
    build.onResolve({ filter: /\/load-library$/ }, ({ path }) => ({ path, namespace: 'lazy' }))
    build.onResolve({ filter: /load-tokenizer/ }, ({ path }) => ({ path, external: true }))
    build.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: "import load from './load-tokenizer.cjs'; export const loadLibrary = () => load().loadLibrary()",
    }))
  },
}

/** What the package exports, with its types. */
export async function buildLibrary(folder) {
  const { build } = await import('esbuild')
  const options = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20.19', minify: true }
  await build({
    ...options,
    entryPoints: ['lib/variants/package/index.ts'],
    outfile: join(folder, 'index.js'),
    format: 'esm',
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule;' },
    plugins: [lazyTokenizer],
  })
  await build({ ...options, entryPoints: [TOKENIZER], outfile: join(folder, 'tokenizer.cjs'), format: 'cjs' })
  writeFileSync(join(folder, 'load-tokenizer.cjs'), "module.exports = () => require('./tokenizer.cjs')\n")
  copyFileSync(join(root, 'lib/variants/package/types.d.ts'), join(folder, 'index.d.ts'))
}
