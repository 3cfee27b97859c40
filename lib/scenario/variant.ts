import { z } from 'zod'
import { preview } from '../base/format'
import { readPolicy } from '../policies/policy'
import { modelName } from './model'
import { Scenario } from './scenario'
import { Fault, McpServer, ToolOverride } from './tool'
import { policyParts } from './tool-policies'

export const Words = z.string('expected text; put it in quotes').regex(/\S/, 'expected some text')
export const NamedModel = Scenario.shape.model.unwrap()

export const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value])

const ToolPolicy = z.string().superRefine((input, context) => {
  const message = readPolicy(policyParts(input).policy)
  if (typeof message === 'string') context.addIssue({ code: 'custom', message, input })
})

/** YAML reads 8080 and true as a number and a boolean, and a program can only be given text. */
export const Argument = z.preprocess(
  (value) => (Number.isSafeInteger(value) || typeof value === 'boolean' ? String(value) : value),
  z.string('expected text; put it in quotes'),
)

/** A program and its arguments, run with no shell. */
export const CommandWords = z
  .array(Argument, 'expected a list of words, as in [python, agent.py, "{message}"]')
  .refine(([program]) => program?.trim(), 'expected a program, then its arguments')

export const Environment = z.record(z.string().regex(/^[^=\0]+$/), Argument)

/** A set of changes to an agent. */
export const Variant = z
  .strictObject({
    name: Words,
    policy: z.preprocess(listed, z.array(ToolPolicy)),
    /** The allowlist. A built-in tool that the scenario lacks is added. */
    tools: z.preprocess(listed, z.array(Words)),
    overrides: z.record(z.string(), ToolOverride),
    defer: Scenario.shape.defer.unwrap(),
    system: z.string(),
    model: NamedModel,
    /** In place of all of the scenario's. */
    servers: z.record(z.string(), McpServer),
    retries: z.int().min(0).max(10),
    faults: z.preprocess(listed, z.array(Fault)),
    command: CommandWords,
    env: Environment,
  })
  .partial()
export type Variant = z.infer<typeof Variant>

/** What a variant changes, in a few words. */
export function changesOf(variant: Variant): string {
  const { policy = [], tools, overrides, system, model, servers, retries, faults, command, env } = variant
  const keys = (noun: string, values?: object) => values && `${noun} ${Object.keys(values).join(' + ') || 'none'}`
  const words = [
    ...policy,
    tools && (tools.join(' + ') || 'no tools'),
    variant.defer !== undefined && (variant.defer ? 'deferred tools' : 'all tools loaded'),
    retries !== undefined && `retries ${retries}`,
    faults && (faults.map(({ tool, kind }) => `${tool} ${kind}`).join(' + ') || 'no faults'),
    model && modelName(model),
    system !== undefined && 'another system prompt',
    keys('overrides of', overrides),
    keys('servers', servers),
    command && preview(command.join(' '), 40),
    keys('env', env),
  ]
  return words.filter(Boolean).join(', ') || 'unchanged'
}
