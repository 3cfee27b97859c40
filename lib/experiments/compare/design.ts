import stringify from 'safe-stable-stringify'
import { z } from 'zod'
import { formatCount, preview } from '../../base/format'
import { memoize } from '../../base/memoize'
import { Pattern } from '../../base/pattern'
import { JsonObject } from '../../base/content-schema'
import { StopReason } from '../../trace/events'
import { Scenario } from '../../scenario/scenario'
import { Seconds } from '../../scenario/tool'
import { changesOf, CommandWords, Environment, listed, NamedModel, Variant, Words } from '../../scenario/variant'

export { changesOf, NamedModel, Variant }

export const MOST_EARLIER = 20
export const MOST_VARIANTS = 12
const MOST_TASKS = 5000
const DEFAULT_LOSS = 5
const DEFAULT_SECONDS = 300

/** Lets a file write plain text where only `key` is set. */
const short = (key: string) => (value: unknown) => (typeof value === 'object' ? value : { [key]: value })

/** One test of a finished run. Once parsed it has one key, and `within` beside `number`. */
export const TaskCheck = z
  .strictObject({
    text: Words,
    pattern: Words.pipe(Pattern),
    number: z.number('expected a plain number, such as 1234.5'),
    within: z.number().nonnegative(),
    called: Words,
    notCalled: Words,
    order: z.array(Words).min(2, 'expected at least two tools, in their order').max(100),
    calledWith: z.strictObject({ tool: Words, args: JsonObject }),
    maxCalls: z.preprocess(short('count'), z.strictObject({ tool: Words.optional(), count: z.int().nonnegative() })),
    stop: StopReason,
    after: z.strictObject({ tool: Words, args: JsonObject.default({}), pattern: Pattern.optional() }),
    exit: z.int().min(0).max(255),
    run: CommandWords,
    judge: Words,
  })
  .partial()
  .refine(({ number, within }) => within === undefined || number !== undefined, 'expected "number" beside "within"')
export type TaskCheck = z.infer<typeof TaskCheck>

function split(given: unknown): unknown[] {
  if (typeof given !== 'object' || given === null) return [{ text: given }]
  const within = 'number' in given && 'within' in given ? { within: given.within } : undefined
  // The words of one command, and the tools of one order, are a list already.
  const each = (key: string, values: unknown) =>
    (key === 'run' || key === 'order') && !listed(values).every(Array.isArray) ? [values] : listed(values)
  return Object.entries(given).flatMap(([key, values]) =>
    within && key === 'within'
      ? []
      : each(key, values).map((value) => ({ [key]: value, ...(key === 'number' && within) })),
  )
}

const Checks = z.preprocess((given) => listed(given).flatMap(split), z.array(TaskCheck).max(100)).default([])

export const Task = z.strictObject({
  message: Words,
  /** Sent first, each as a turn of the same run. */
  earlier: z.array(Words).max(MOST_EARLIER).optional(),
  expect: Checks,
  /** The run that it was made from. */
  from: z.string().optional(),
  /** Its own prompt and tools. The model is always the experiment's. */
  scenario: Scenario.optional(),
})
export type Task = z.infer<typeof Task>

export const tasksOf = <Item extends z.ZodType>(task: Item) =>
  z
    .array(z.preprocess(short('message'), task), 'expected a list of tasks')
    .max(MOST_TASKS, `expected at most ${formatCount(MOST_TASKS)} tasks; split them into several experiments`)
const Tasks = tasksOf(Task)

const IN_POINTS = 'expected percentage points from 1 to 50, such as 5'
/** A value below 1 is refused, since 0.05 is more likely meant as 5 points. */
export const AcceptableLoss = z.preprocess(
  (given) => (typeof given === 'string' ? Number(given.replace(/%$/, '')) : given),
  z.number(IN_POINTS).min(1, IN_POINTS).max(50, IN_POINTS),
)

/** An experiment as a person sets it up. The first variant is the baseline. */
export const Design = z.strictObject({
  version: Scenario.shape.version,
  name: Words.optional(),
  scenario: Scenario.prefault({}),
  /** The person's own agent, in place of the scenario, whose model is then only the default judge. */
  command: CommandWords.optional(),
  /** Its script answers the command's model calls, in every provider's place. */
  scripted: Scenario.optional(),
  /** Each attempt starts the scenario's MCP servers anew. */
  fresh: z.boolean().optional(),
  /** Run before each attempt. */
  setup: CommandWords.optional(),
  env: Environment.optional(),
  cwd: Words.optional(),
  caps: z
    .strictObject({ seconds: Seconds, iterations: z.int().positive(), costUsd: z.number().positive() })
    .partial()
    .optional(),
  tasks: Tasks.min(1, 'expected at least one task'),
  /** Run only when a verdict needs more tasks. */
  reserve: Tasks.optional(),
  /** For every task, besides its own. */
  expect: Checks,
  variants: z
    .array(z.preprocess(short('policy'), Variant), 'expected a list of variants')
    .min(1, 'expected at least one variant')
    .max(MOST_VARIANTS, `expected at most ${MOST_VARIANTS} variants`),
  repeats: z.int().positive().max(1000).default(1),
  /** The loss of success that a variant may have and still ship. */
  acceptableLoss: AcceptableLoss.optional(),
  /** The scenario's model, unless one is named. */
  judge: NamedModel.optional(),
})
export type Design = z.infer<typeof Design>

/** Whether a file's data is meant as an experiment. A scenario file has neither of these keys. */
export const isDesign = (data: unknown): data is Record<string, unknown> =>
  typeof data === 'object' && data !== null && ('tasks' in data || 'variants' in data)

export const DEFAULT_VARIANTS: Variant[] = ['full', 'window:1000', 'head:1000'].map((policy) => ({ policy: [policy] }))

export const acceptableLossOf = ({ acceptableLoss }: Design): number => acceptableLoss ?? DEFAULT_LOSS

/** How long the command, `setup` or a `run` check may take. */
export const secondsOf = ({ caps }: Design): number => caps?.seconds ?? DEFAULT_SECONDS

export const nameOf = ({ name, command, scenario }: Design): string =>
  name ?? (command ? preview(command.join(' '), 60) : scenario.name)

/** Equal for tasks that ask the same thing under the same set-up. */
export const taskKeyOf = memoize(({ message, earlier = [], scenario }: Task): string =>
  stringify([message.trim(), earlier, scenario]),
)

export const isChecked = ({ expect }: Design, task: Task): boolean => expect.length + task.expect.length > 0
export const taskChecksOf = ({ expect }: Design, task: Task): TaskCheck[] => [...expect, ...task.expect]
export const everyCheck = ({ expect, tasks }: Design): TaskCheck[] => [
  ...expect,
  ...tasks.flatMap((task) => task.expect),
]
export const isJudged = (design: Design): boolean => everyCheck(design).some(({ judge }) => judge !== undefined)

/** Each variant's own name, or else what it changes. No two are alike. */
export function variantNames(variants: readonly Variant[]): string[] {
  const names = variants.map((variant) => variant.name ?? changesOf(variant))
  return names.map((name, index) => (names.indexOf(name) < index ? `${name} (${index + 1})` : name))
}
