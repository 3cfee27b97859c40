import stringify from 'safe-stable-stringify'
import { z } from 'zod'
import { InputError } from '../../base/input-error'
import type { Scenario } from '../../scenario/scenario'
import { Recorded } from '../../scenario/tool'

/** How a file gives a task's scenario without repeating the experiment's. */
export const Difference = z
  .object({ changes: z.record(z.string(), z.unknown()), recorded: z.record(z.string(), z.array(Recorded)) })
  .partial()
export type Difference = z.infer<typeof Difference>

type Recordings = NonNullable<Difference['recorded']>

const recordingsOf = ({ tools }: Scenario): Recordings =>
  Object.fromEntries(
    tools.flatMap(({ name, answer }) => (answer.kind === 'hand' && answer.recorded ? [[name, answer.recorded]] : [])),
  )

/** The scenario with these results in place of all that it had recorded. */
export function withRecordings(scenario: Scenario, recorded: Recordings, label = 'A task'): Scenario {
  const results = new Map(Object.entries(recorded))
  const tools = scenario.tools.map((tool) => {
    if (tool.answer.kind !== 'hand') return tool
    const own = results.get(tool.name)
    results.delete(tool.name)
    return { ...tool, answer: { kind: 'hand' as const, ...(own && { recorded: own }) } }
  })
  const [stray] = results.keys()
  if (stray !== undefined)
    throw new InputError(`${label} has recorded results of "${stray}", which is not a tool that is answered by hand.`)
  return { ...scenario, tools }
}

/** Undefined where the task's scenario lacks a key of the shared one, which no change can say. */
export function differenceOf(own: Scenario, shared: Scenario): Difference | undefined {
  const keysOf = (scenario: Scenario) =>
    new Map(Object.entries(withRecordings(scenario, {})).filter(([, value]) => value !== undefined))
  const mine = keysOf(own)
  const theirs = keysOf(shared)
  if ([...theirs.keys()].some((key) => !mine.has(key))) return undefined
  const changes = [...mine].filter(([key, value]) => stringify(value) !== stringify(theirs.get(key)))
  const recorded = recordingsOf(own)
  const hasRecordings = Object.keys({ ...recorded, ...recordingsOf(shared) }).length > 0
  return {
    changes: changes.length > 0 || !hasRecordings ? Object.fromEntries(changes) : undefined,
    recorded: hasRecordings ? recorded : undefined,
  }
}

export const countRecordings = (scenario: Scenario): number => Object.values(recordingsOf(scenario)).flat().length
