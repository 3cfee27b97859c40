import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { runCli, startServer, temporaryFolder } from '../../e2e/support/server'
import { figure, type Row } from '../support/table'
import { FILES, writeTrace } from '../support/trace-files'

const BYTES = 30e6

async function secondsOf(path: string, env = {}): Promise<number> {
  const start = performance.now()
  const { status, stderr } = await runCli(['import', path], { env })
  if (status !== 0) throw new Error(`The import failed: ${stderr}`)
  return (performance.now() - start) / 1000
}

/** The whole command, into an empty data folder and to a server on loopback that has just started. */
export async function* remote(): AsyncGenerator<Row> {
  for (const [name, file] of Object.entries(FILES)) {
    const path = join(temporaryFolder(), 'trace')
    const server = await startServer()
    writeTrace(path, file, BYTES)
    const here = await secondsOf(path)
    const there = await secondsOf(path, { TURNSCOPE_SERVER: server.url, TURNSCOPE_TOKEN: server.token })
    await server.stop()
    rmSync(path)
    yield {
      measure: `Import 30 MB to a server: ${name}`,
      result: `${figure(there, 's')} (${figure(here, 's')} on one machine)`,
      target: 'At most twice as long',
      holds: there <= 2 * here,
    }
  }
}
