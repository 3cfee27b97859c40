import { z } from 'zod'
import { parseWith } from '../base/parse-with'
import { JsonObject } from '../base/content-schema'
import { Scenario } from '../scenario/scenario'
import { chainOf, switched } from './switches'

/** Plain text, in which `backticks` mark code. */
const Text = z
  .string({ error: ({ input }) => (input === undefined ? 'is missing' : 'expected text, so put it in quotes') })
  .trim()
  .min(1, 'is empty')
  .max(5000)

export const Question = z
  .strictObject({
    question: Text,
    options: z.array(Text).min(2).max(8),
    /** The place of the right option, from 1. */
    answer: z.int('expected the number of the right option, from 1'),
    why: Text,
  })
  .refine(({ options, answer }) => answer >= 1 && answer <= options.length, {
    path: ['answer'],
    error: 'expected the number of one of the options, from 1',
  })
  .refine(({ options }) => new Set(options).size === options.length, { path: ['options'], error: 'two are the same' })
export type Question = z.infer<typeof Question>

const StepMatch = z.strictObject({
  /** `decide` is a model call that asks for tools, and `answer` one that does not. */
  step: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['input', 'pack', 'decide', 'answer', 'hosted', 'guard', 'call', 'observe', 'output', 'stop'])),
  tool: Text.optional(),
  /** Words in the step's message, reply, result, observation or stop reason, or a check and its status, as in `schema failed`. */
  has: Text.optional(),
  lacks: Text.optional(),
  retry: z.boolean().optional(),
  /** From 1, within the turn. */
  iteration: z.int().positive().optional(),
  /** The size of an observation, or of what a model call was sent, give or take a fifth. */
  tokens: z.int().positive().optional(),
})
export type StepMatch = z.infer<typeof StepMatch>

/** A step shows the first note whose conditions all hold. */
const Note = StepMatch.extend({
  /** Each of these matches the turn's input, its context pack or a step of an earlier iteration. */
  after: z.array(StepMatch).max(20).optional(),
  text: Text,
})
export type Note = z.infer<typeof Note>

const Switch = z.strictObject({
  id: z.string().regex(/^[\w-]{1,40}$/, 'expected letters, digits and hyphens'),
  label: Text,
  /** What to look for, shown while the switch is on. */
  hint: Text.optional(),
  /** An earlier switch that this one builds on. */
  needs: z.string().optional(),
  message: Text.optional(),
  patch: JsonObject.default({}),
})

const Fields = z.strictObject({
  version: z.literal(1, 'expected 1; a later version needs a newer Turnscope').default(1),
  title: Text.max(120),
  summary: Text.optional(),
  intro: Text,
  /** Where the script stands in for what real models tend to do. */
  standIn: Text.optional(),
  /** About the scenario's first sample message, with every switch off. */
  predict: Question,
  notes: z.array(Note).max(200).default([]),
  switches: z.array(Switch).max(20).default([]),
  closing: Question,
  terms: z.record(Text.max(60), Text).default({}),
  diagram: z.enum(['loop', 'six-steps']).default('loop'),
  /** A switch whose run can be shown beside the one without it. */
  compare: z.string().optional(),
  exhibit: z.enum(['integrations', 'own-agent']).optional(),
  listings: z
    .array(z.strictObject({ title: Text, code: Text }))
    .max(20)
    .default([]),
  scenario: Scenario,
})

function checkReferences({ scenario, switches, compare }: z.infer<typeof Fields>, context: z.RefinementCtx): void {
  const problem = (message: string, ...path: PropertyKey[]) => context.addIssue({ code: 'custom', message, path })
  const ids = switches.map(({ id }) => id)
  if (!scenario.samples[0]?.trim()) problem('expected a message for the lesson to send', 'scenario', 'samples')
  if (compare !== undefined && !ids.includes(compare)) problem(`no switch has the id "${compare}"`, 'compare')
  for (const [index, { id, needs }] of switches.entries()) {
    const earlier = ids.slice(0, index)
    if (earlier.includes(id)) problem(`"${id}" is used twice`, 'switches', index, 'id')
    if (needs !== undefined && !earlier.includes(needs))
      problem(`no earlier switch has the id "${needs}"`, 'switches', index, 'needs')
    for (const { message, path } of Scenario.safeParse(switched(scenario, chainOf(switches, id))).error?.issues ?? [])
      problem(message, 'switches', index, 'patch', ...path)
  }
}

export const Lesson = Fields.superRefine(checkReferences, { when: ({ issues }) => issues.length === 0 })
export type Lesson = z.infer<typeof Lesson>

/** The lesson's scenario with the switches of these ids on. */
export function scenarioOf({ scenario, switches }: Lesson, on: readonly string[]): Scenario {
  const chosen = switches.filter(({ id }) => on.includes(id))
  return parseWith(Scenario, switched(scenario, chosen), 'With these switches, the scenario')
}

/** A lesson as it is written, before defaults are filled in. */
export type LessonText = z.input<typeof Lesson>
