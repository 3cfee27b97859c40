import { sumOf } from '../../base/sum'
import { formatCount, formatUsd, plural } from '../../base/format'
import type { RunEvent } from '../../trace/events'
import { billedUsage } from '../../trace/run'
import type { SessionFile } from '../../trace/files/session-file'
import { isReply } from './part'

/** Two costs that differ by less than this share are the same but for rounding. */
const COST_TOLERANCE = 0.001

function spentIn(events: readonly RunEvent[]) {
  const spent = { input: 0, output: 0, costUsd: 0 }
  const estimates = new Map<string | undefined, number>()
  for (const event of events) {
    if (event.type === 'model-started') estimates.set(event.thread, event.estimatedInput)
    if (event.type !== 'model-replied' && event.type !== 'model-failed') continue
    const usage = billedUsage({ estimatedInput: estimates.get(event.thread) ?? 0 }, event)
    spent.input += usage.inputTokens
    spent.output += usage.outputTokens
    spent.costUsd += event.costUsd ?? 0
  }
  return spent
}

const tokenWords = (input: number, output: number) =>
  `${formatCount(input)} input and ${formatCount(output)} output tokens`

/** Says why the bill differs from the total that the session's file gives, if it does. */
function totalNote({ total }: SessionFile, events: readonly RunEvent[]): string | undefined {
  if (!total) return undefined
  const { input, output, costUsd } = total
  const spent = spentIn(events)
  if (input === null || output === null || (input === spent.input && output === spent.output)) {
    const isSame = !costUsd || Math.abs(costUsd - spent.costUsd) <= costUsd * COST_TOLERANCE
    if (isSame) return undefined
    const rest = input === null ? 'calls that have no row' : 'fees that are not for tokens'
    return `The file puts the session’s cost at ${formatUsd(costUsd)}. That is by the agent’s own prices, and may include ${rest}.`
  }
  const why =
    input < spent.input
      ? 'The file’s total leaves some of them out, such as a sub-agent’s or those before a resume.'
      : input === spent.input
        ? 'Some replies were logged before their output was counted.'
        : events.some((event) => isReply(event) && event.inherited)
          ? 'The file’s total includes all that was spent in the session that this one continues.'
          : 'The rest is for calls that these files do not hold, such as a sub-agent’s, a title’s, or those before a resume.'
  const cost = costUsd ? ` (${formatUsd(costUsd)})` : ''
  return `The file gives a total of ${tokenWords(input, output)}${cost}, and the calls here have ${tokenWords(spent.input, spent.output)}. ${why}`
}

function missingNote(files: SessionFile[]): string | undefined {
  const whole = new Set(files.flatMap(({ id, copy }) => (copy ? [] : id)))
  const agents = new Set(files.flatMap(({ spawns }) => spawns.flatMap(([id]) => (whole.has(id) ? [] : id)))).size
  const compactions = (files[0]?.compactions ?? 0) - sumOf(files, ({ compacts }) => Number(compacts ?? 0))
  const missing = [agents > 0 && plural(agents, 'sub-agent'), compactions > 0 && plural(compactions, 'compaction')]
  if (!missing.some(Boolean)) return undefined
  return `The bill lacks some or all of the calls of ${missing.filter(Boolean).join(' and ')}. They are kept in other files, which join this run when imported.`
}

/** The notes of a joined run. `files` begins with the main thread's. */
export function sessionNotesOf(files: SessionFile[], events: readonly RunEvent[]): string[] {
  const [lead] = files
  const notes = [
    lead?.parent !== undefined &&
      `This ran within ${lead.parent}, whose file is not imported. It joins that run once it is.`,
    missingNote(files),
    lead && totalNote(lead, events),
    ...files.flatMap((file) => file.notes),
  ]
  return [...new Set(notes.flatMap((note) => note || []))]
}
