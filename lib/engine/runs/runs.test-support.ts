import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { openEngine, requestContext } from '../engine'
import { putRun } from './put-run'
import { listRuns } from './list-runs'

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

/** An engine on an empty data folder, in a request that brings no keys, for the length of one test. */
export async function testEngine(folder = temporaryFolder()) {
  const engine = requestContext(await openEngine(folder))
  let closing
  const close = () => (closing ??= engine.close())
  onTestFinished(close)
  return {
    engine,
    folder,
    close,
    put: (id, run, revision = '1') => putRun(engine, { id, revision, events: run.events }),
    ids: async (filter) => (await listRuns(engine, filter)).runs.map(({ id }) => id).toSorted(),
  }
}
