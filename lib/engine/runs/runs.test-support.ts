import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { checked } from '../../import/traces.test-support'
import { openEngine, requestContext } from '../engine'
import { putRun } from './put-run'
import { listRuns } from './list-runs'
import { loadRun } from './runs'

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

/** All stored runs. It throws unless each fits the schema, folds, and has no figure below 0. */
export async function soundRuns(engine) {
  const runs = []
  for (const id of await engine.store.ids({ experiments: 'include' })) {
    const { events, summary } = checked({ id, events: (await loadRun(engine, id)).events })
    for (const figure of [summary.costUsd, ...Object.values(summary.estimatedUsage)])
      expect(figure ?? 0).toBeGreaterThanOrEqual(0)
    runs.push({ id, events, summary })
  }
  return runs
}
