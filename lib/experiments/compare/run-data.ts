import { plural } from '../../base/format'
import { sumOf } from '../../base/sum'
import type { Design } from './design'
import { countRecordings } from './shared-setup'

/** What a person must know before an experiment is written to a file. Undefined if nothing in it came from a run. */
export function runDataWarning({ tasks, reserve = [], scenario }: Design): string | undefined {
  const all = [...tasks, ...reserve]
  const fromRuns = all.filter(({ from }) => from !== undefined).length
  const results = sumOf([scenario, ...all.flatMap((task) => task.scenario ?? [])], countRecordings)
  const held = [
    fromRuns > 0 && `the messages of ${plural(fromRuns, 'run')} with parts of the answers`,
    results > 0 && plural(results, 'whole tool result'),
  ].filter(Boolean)
  if (held.length === 0) return undefined
  return `The experiment’s file holds ${held.join(', and ')}. That may be your customers’ data, so read it before you commit or share it.`
}
