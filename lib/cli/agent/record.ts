import { basename } from 'node:path'
import { summaryOf } from '../../cost/summary'
import type { RequestContext } from '../../engine/engine'
import { rememberAgent } from '../../engine/experiments/slices/known-agent'
import { loadRun, unlessGone } from '../../engine/runs/runs'
import { launch, type Launched } from '../../proxy/launch'
import { agentEnvironment } from '../../proxy/run-command'
import { openRecorder, type Recorder } from '../../proxy/recording/recorder'
import { openForRecording, type ProxyFlags, type RecordingContext, whereToSeeRuns } from './proxy-setup'
import { variantLayerOf } from './proxy-variant'
import { type CapFlags, capsFrom, scriptedLaunch } from './record-flags'
import { captureForReplay, type OutFlags } from './record-out'
import { openStepping, type StepFlags, type Stepping } from './stepping'
import { describeLaunch, describeSilence, type Recorded } from '../terminal/describe-launch'
import { note, print, warn } from '../terminal/printed'
import { variantFrom } from '../variant-flags'

interface RecordFlags extends ProxyFlags, StepFlags, CapFlags, OutFlags {
  scripted?: string
}

/** The program and its script. Any other argument may be a secret. */
const titleOf = ([program = '', script = '']: string[]) =>
  [program, ...(/^[^-].*\.\w{1,3}$/.test(script) ? [script] : [])].map((path) => basename(path)).join(' ')

/** A run that the store could not take still has its bill. */
async function recordedRuns(context: RequestContext, recorder: Recorder, ids: string[]): Promise<Recorded[]> {
  const held = new Map((await recorder.runs()).map(({ id, run }) => [id, run]))
  const runs: Recorded[] = []
  for (const id of new Set([...ids, ...held.keys()])) {
    const run = held.get(id) ?? (await loadRun(context, id).catch(unlessGone))
    if (run) runs.push({ summary: summaryOf(id, run), run })
  }
  return runs
}

async function tell(context: RecordingContext | undefined, launched: Launched, runs: Recorded[]): Promise<void> {
  const { counts, exitCode, runIds } = launched
  if (counts.model === 0 && runs.length === 0) return warn(describeSilence(counts, exitCode))
  if (runs.length > 0) note(`\n${describeLaunch(runs)}`)
  if (runIds.length > 0)
    note(`\n${await whereToSeeRuns(context, runIds.length === 1 ? `/?run=${runIds[0]}` : '/runs')}`)
}

/** Standard output is the command's alone, or with `--json` the result's. */
export async function record(command: string[], flags: RecordFlags): Promise<void> {
  const caps = await capsFrom(flags)
  const variant = await variantFrom(flags, 'proxy')
  const context = await openForRecording()
  let stepping: Stepping | undefined
  try {
    const labels = {
      project: basename(process.cwd()),
      ...(flags.scripted && { script: flags.scripted }),
      ...flags.label,
    }
    const recorder = context && openRecorder(context, { labels, onProblem: warn })
    const scripted = flags.scripted === undefined ? undefined : await scriptedLaunch(context, flags.scripted)
    stepping = await openStepping(flags, titleOf(command), context, recorder)
    const applied = await variantLayerOf(variant, context)
    const capture = await captureForReplay(flags, Boolean(variant ?? stepping ?? caps))
    const layers = [capture?.layer, scripted?.layer, stepping?.layer, applied?.layer, caps?.layer].flatMap(
      (layer) => layer ?? [],
    )
    const stdio = flags.json ? 'stderr' : 'inherit'
    const launched = await launch({
      command,
      env: agentEnvironment(),
      stdio,
      layers,
      meters: caps && [caps.meter],
      recorder,
      sendOther: capture?.sendOther,
      ...scripted,
    })
    await applied?.flush()
    await stepping?.end()
    const runs = context && recorder ? await recordedRuns(context, recorder, launched.runIds) : []
    const { exitCode } = launched
    await tell(context, launched, runs)
    // A store that is full or locked has been reported already.
    if (context && runs[0]) await rememberAgent(context, labels.project, command, runs[0].run).catch(() => {})
    await capture?.save({ context, launch: recorder?.launch, runIds: launched.runIds })
    if (flags.json) print({ json: { exitCode, runs: runs.map(({ summary }) => summary) }, text: '' }, true)
    process.exitCode = exitCode
    await stepping?.close({ linger: runs.length > 0 })
  } finally {
    await stepping?.close()
    await context?.close()
  }
}
