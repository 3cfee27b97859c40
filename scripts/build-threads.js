// Node cannot run TypeScript, so the entries of worker threads are bundled before anything can start them.
import { join } from 'node:path'
import { quickStart } from './quick-start.js'
import { root } from './run.js'

const entryPoints = {
  sandbox: 'lib/tools/sandbox/worker.ts',
  writer: 'lib/store/sqlite/writer-entry.ts',
  reader: 'lib/engine/imports/files/reader-entry.ts',
}

/** Writes them into the node_modules of `folder`, where lib/base/start-thread.ts finds them by name. */
export async function buildThreads(folder) {
  const { build } = await import('esbuild')
  await build({
    absWorkingDir: root,
    entryPoints,
    outdir: join(folder, 'node_modules/.turnscope'),
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    minify: true,
    plugins: quickStart,
    define: { 'import.meta.url': '__filename' },
  })
}

/** Vitest's global set-up. */
export const setup = () => buildThreads(root)
