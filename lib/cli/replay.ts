import { replayRun } from '../engine/turns/replay-run'
import { loadRun } from '../engine/runs/runs'
import { plural, preview } from '../base/format'
import { InputError } from '../base/input-error'
import { isRecordingText } from '../proxy/replay/recording-file'
import { readRunFile } from '../trace/files/run-file'
import type { Printed } from './terminal/printed'
import { isFile } from './files/is-file'
import { readTextFile } from './files/read-text-file'
import { loadScenario } from './run'
import { withEngine } from '../engine/engine'

export interface ReplayFlags {
  scenario?: string
  varies?: string[]
  json?: boolean
}

export async function replayCommand(given: string, flags: ReplayFlags): Promise<Printed> {
  const text = isFile(given) ? await readTextFile(given) : undefined
  if (flags.varies ?? (text && isRecordingText(text)))
    throw new InputError(`Name the agent's command too, as in: turnscope replay ${given} -- python agent.py`)
  const run = text === undefined ? await withEngine((engine) => loadRun(engine, given)) : readRunFile(text, given).run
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
