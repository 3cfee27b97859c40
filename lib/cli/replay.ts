import { existsSync } from 'node:fs'
import { replayRun } from '../engine/turns/replay-run'
import { loadRun } from '../engine/runs/runs'
import { plural, preview } from '../base/format'
import { isPath } from '../base/is-path'
import { readRunFile } from '../trace/files/run-file'
import type { Printed } from './terminal/printed'
import { readTextFile } from './files/read-text-file'
import { loadScenario } from './run'
import { withEngine } from '../engine/engine'

export async function replayCommand(given: string, flags: { scenario?: string }): Promise<Printed> {
  const isFile = existsSync(given) || isPath(given)
  const run = isFile
    ? readRunFile(await readTextFile(given), given).run
    : await withEngine((engine) => loadRun(engine, given))
  const scenario =
    flags.scenario === undefined ? undefined : await withEngine((engine) => loadScenario(engine, flags.scenario))
  const result = await replayRun(run, scenario)
  const { steps, difference, note } = result
  const remark = note ? `\n${note}` : ''
  if (!difference)
    return { json: result, text: `The same: all ${plural(steps, 'step')} came out as recorded.${remark}` }
  const { kind, step, seq, recorded, replayed } = difference
  const headline = `${kind === 'hash' ? 'A wrong hash' : 'The first difference is'} at ${step} (event ${seq}).`
  return {
    json: result,
    text: `${headline}\nRecorded: ${preview(recorded, 600)}\nReplayed: ${preview(replayed, 600)}${remark}`,
    status: 1,
  }
}
