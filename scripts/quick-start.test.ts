import { build } from 'esbuild'
import { expect, test } from 'vitest'

test('importing again and reporting start without the schemas, the price list or the tokenizer', async () => {
  const entryPoints = ['lib/cli/main.ts', 'lib/cli/runs/import.ts', 'lib/cli/runs/report.ts']
  const { metafile } = await build({
    entryPoints,
    outdir: 'unused',
    write: false,
    metafile: true,
    bundle: true,
    format: 'esm',
    packages: 'external',
    platform: 'node',
  })
  const loaded = new Set(entryPoints)
  for (const file of loaded)
    for (const { path, kind } of metafile.inputs[file]?.imports ?? []) if (kind !== 'dynamic-import') loaded.add(path)
  expect(loaded).toContain('lib/store/sql/sql-store.ts')
  expect([...loaded].filter((path) => /^zod|shipped\.json|gpt-tokenizer/.test(path))).toEqual([])
})
