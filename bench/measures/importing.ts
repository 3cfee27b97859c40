import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { runCli, temporaryFolder } from '../../e2e/support/server'
import { figure, type Row } from '../support/table'
import { FILES, writeTrace } from '../support/trace-files'

const USUAL = 10e6
const LARGE = 100e6

/** Megabytes a second of the whole command, from its start until the runs are stored and searchable. */
async function speedOf(file: (typeof FILES)[string], bytes: number): Promise<number> {
  const folder = temporaryFolder()
  const path = join(folder, 'trace')
  writeTrace(path, file, bytes)
  const start = performance.now()
  const { status, stderr } = await runCli(['import', path], { home: join(folder, 'home') })
  const speed = statSync(path).size / 1000 / (performance.now() - start)
  if (status !== 0) throw new Error(`The import failed: ${stderr}`)
  rmSync(folder, { recursive: true })
  return speed
}

export async function* importing(): AsyncGenerator<Row> {
  for (const [name, file] of Object.entries(FILES)) {
    const usual = await speedOf(file, USUAL)
    const large = await speedOf(file, LARGE)
    yield {
      measure: `Import 100 MB: ${name}`,
      result: `${figure(large, 'MB/s')} (${figure(usual, 'MB/s')} at 10 MB)`,
      target: '20 MB/s, no slower than at 10 MB',
      holds: large >= Math.max(20, usual * 0.9),
    }
  }
}
