import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { environmentKeys } from '../../engine/access'
import { MADE_UP_KEY } from '../../proxy/recipes/recipe'
import type { Difference } from '../../proxy/replay/difference'
import type { Recording } from '../../proxy/replay/recording'
import { readRecording } from '../../proxy/replay/recording-file'
import { replayLaunch } from '../../proxy/replay/replay-launch'
import { readVaries } from '../../proxy/replay/varies'
import { agentEnvironment } from '../../proxy/run-command'
import { redactorOf } from '../../redaction/secrets'
import { isFile } from '../files/is-file'
import { readTextFile } from '../files/read-text-file'
import type { ReplayFlags } from '../replay'
import type { Printed } from '../terminal/printed'

/** A file is replayed without the data folder, which CI need not have. */
async function loadRecording(given: string): Promise<Recording> {
  if (isFile(given)) return readRecording(await readTextFile(given), given)
  const [{ withEngine }, { storedLaunch }] = await Promise.all([
    import('../../engine/engine'),
    import('../../proxy/replay/stored-launch'),
  ])
  return withEngine((engine) => storedLaunch(engine, given))
}

function adviceOn({ kind, varies }: Difference, calls: number, exitCode: number): string {
  if (varies) return `If that may differ between runs, add --varies ${varies}. If the change is meant, record again.`
  if (kind === 'missing-call' && exitCode !== 0) return `The command itself failed, with status ${exitCode}.`
  if (kind === 'missing-call' && calls === 0)
    return 'No call came through the proxy. A base URL in the code or in a settings file wins over the variables that Turnscope sets.'
  return 'If the change is meant, record again.'
}

export async function replayAgent(given: string, command: string[], flags: ReplayFlags): Promise<Printed> {
  if (flags.scenario !== undefined)
    throw new InputError('--scenario is for replaying the loop. Leave it out, or the command.')
  const varies = (flags.varies ?? []).flatMap(readVaries)
  const recording = await loadRecording(given)
  const { calls, recordedCalls, difference, notes, exitCode } = await replayLaunch(
    { ...recording, varies: [...recording.varies, ...varies] },
    {
      command,
      env: agentEnvironment(),
      stdio: flags.json ? 'stderr' : 'inherit',
      redactor: redactorOf(() => [MADE_UP_KEY, ...environmentKeys()]),
    },
  )
  const failed = exitCode === 0 ? '' : ` The command itself ended with status ${exitCode}.`
  const lines = difference
    ? [difference.message, difference.diff, adviceOn(difference, calls, exitCode)]
    : [`The same: ${plural(calls, 'model call')} came as recorded.${failed}`]
  return {
    json: { exitCode, calls, recordedCalls, difference, notes },
    text: `\n${[...lines, ...notes].filter(Boolean).join('\n')}`,
    status: difference ? 1 : exitCode,
  }
}
