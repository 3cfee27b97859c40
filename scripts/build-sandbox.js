// Node cannot run TypeScript, so the sandbox's worker is bundled, with QuickJS, before anything can start it.
import { join } from 'node:path'
import { root } from './run.js'

/** Writes it into the node_modules of `folder`, where code below that folder finds it by name, however it was bundled. */
export async function buildSandbox(folder) {
  const { build } = await import('esbuild')
  const outfile = join(folder, 'node_modules/.turnscope/sandbox.cjs')
  const entryPoints = [join(root, 'lib/tools/sandbox/worker.ts')]
  await build({ absWorkingDir: root, entryPoints, outfile, bundle: true, platform: 'node', minify: true })
}

/** Vitest's global set-up. */
export const setup = () => buildSandbox(root)
