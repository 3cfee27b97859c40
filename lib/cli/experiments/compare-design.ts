import { existsSync } from 'node:fs'
import { dirname, parse, resolve } from 'node:path'
import { InputError } from '../../base/input-error'
import { isPath } from '../../base/is-path'
import { parseWith } from '../../base/parse-with'
import type { Access } from '../../engine/access'
import type { Engine } from '../../engine/engine'
import { tasksFromRuns } from '../../engine/experiments/compare'
import { findScenario } from '../../engine/setup/scenarios'
import {
  AcceptableLoss,
  DEFAULT_VARIANTS,
  Design,
  isDesign,
  isJudged,
  type Task,
} from '../../experiments/compare/design'
import { designOf, readData } from '../../experiments/compare/design-file'
import { SAMPLE_DESIGN } from '../../experiments/compare/sample'
import { Scenario } from '../../scenario/scenario'
import { NamedModel, type Variant } from '../../scenario/variant'
import { programUse } from '../../tools/outside-uses'
import { capsFrom, envFrom, type ProgramFlags, refuseLoopFlags, runChecksFrom, setupFrom } from './compare-command'
import { readTextFile } from '../files/read-text-file'
import { loadScenario } from '../run'
import { applyFlags, numeric } from '../scenario-flags'
import { loadVariant } from '../variant-flags'
import { deferFrom } from '../defer-flags'

type One = 'scripted' | 'repeats' | 'judge' | 'acceptableLoss'
type Many = 'message' | 'fromRun' | 'variant' | 'expect' | 'expectPattern' | 'expectNumber' | 'expectJudged'
export interface DesignFlags
  extends Omit<ProgramFlags, 'variant'>, Partial<Record<One, string> & Record<Many, string[]>> {
  /** Reads the runs of `--from-run`, where they are not in the engine's store. */
  tasksOf?: typeof tasksFromRuns
}

export const lossFrom = ({ acceptableLoss }: DesignFlags): number | undefined =>
  parseWith(AcceptableLoss.optional(), acceptableLoss, '--acceptable-loss')

/** Each `--policy` and `--variant` is one variant, as is `--defer`. Undefined with none of them. */
async function variantsFrom(flags: DesignFlags, scenario: Scenario): Promise<Variant[] | undefined> {
  const { policy, variant: files = [] } = flags
  const variants = policy ? parseWith(Design.shape.variants, policy, '--policy') : []
  for (const file of files) variants.push({ name: parse(file).name, ...(await loadVariant(file)) })
  const deferred = deferFrom(flags, scenario)
  if (deferred.defer) variants.push(...(variants.length > 0 ? [] : [{ defer: false }]), deferred)
  return variants.length > 0 ? variants : undefined
}

/** An experiment, or a scenario as the start of one. */
async function named(engine: Engine, name: string | Design | undefined): Promise<Partial<Design>> {
  if (typeof name !== 'string') return name ?? {}
  if (!isPath(name) && !existsSync(name))
    return name === 'sample' ? SAMPLE_DESIGN : { scenario: await findScenario(engine, name) }
  const data = readData(await readTextFile(name), name)
  if (!isDesign(data)) return { scenario: await loadScenario(engine, name) }
  return designOf(data, name, (other) =>
    isPath(other) ? loadScenario(engine, resolve(dirname(name), other)) : findScenario(engine, other),
  )
}

/** The experiment that the arguments of `compare` describe, and what typing them has agreed to. */
export async function designFrom(
  engine: Engine,
  name: string | Design | undefined,
  flags: DesignFlags,
): Promise<[Design, Access]> {
  const given = await named(engine, name)
  const stored = flags.fromRun && (await (flags.tasksOf ?? tasksFromRuns)(engine, flags.fromRun, given.scenario))
  const command = flags.command ?? given.command
  const { model, baseUrl, price } = flags
  const own = command
    ? { model, baseUrl, price }
    : { ...flags, policy: undefined, variant: undefined, defer: undefined, keep: undefined }
  const base = command ? Scenario.parse({ model: given.scenario?.model }) : (stored?.scenario ?? given.scenario)
  const { scenario, access } = await applyFlags(base ?? Scenario.parse({}), own)
  const typed = [
    ...(flags.message ?? []).map((message) => ({ message, scenario: undefined })),
    ...(stored?.tasks ?? []),
  ]
  const tasks =
    typed.length > 0
      ? typed
      : (given.tasks ?? scenario.samples.slice(0, 1).map((message) => ({ message, scenario: undefined })))
  if (tasks.length === 0)
    throw new InputError(
      'There is no task. Pass --message TEXT or an experiment file, or try: turnscope compare sample',
    )
  const { shape } = Design
  const checks = {
    text: flags.expect,
    pattern: flags.expectPattern,
    number: flags.expectNumber?.map(numeric),
    run: runChecksFrom(flags),
    judge: flags.expectJudged,
  }
  const expect = parseWith(
    shape.expect,
    Object.entries(checks).map(([key, values = []]) => ({ [key]: values })),
    '--expect',
  )
  const flagged = (list: Pick<Task, 'scenario'>[]) =>
    Promise.all(
      list.map(async (task) => ({
        ...task,
        scenario: task.scenario && !command ? (await applyFlags(task.scenario, own)).scenario : undefined,
      })),
    )
  const design = {
    ...given,
    scenario,
    scripted: flags.scripted === undefined ? given.scripted : await loadScenario(engine, flags.scripted),
    fresh: flags.fresh ?? given.fresh,
    setup: setupFrom(flags) ?? given.setup,
    ...(command && { command, caps: capsFrom(flags, given.caps) }),
    ...(command && flags.env && { env: { ...given.env, ...envFrom(flags) } }),
    tasks: await flagged(tasks),
    expect: [...(given.expect ?? []), ...expect],
    variants: (await variantsFrom(flags, scenario)) ?? given.variants ?? DEFAULT_VARIANTS,
    repeats: parseWith(shape.repeats, numeric(flags.repeats) ?? given.repeats, '--repeats'),
    reserve: typed.length > 0 ? undefined : given.reserve && (await flagged(given.reserve)),
    acceptableLoss: lossFrom(flags) ?? given.acceptableLoss,
    judge: flags.judge ? parseWith(NamedModel, flags.judge, '--judge') : given.judge,
  }
  const parsed = parseWith(Design, design, 'The experiment')
  if (command) refuseLoopFlags(flags, isJudged(parsed))
  // Typing a command is agreeing to it, though not to the variables or the folder that a file would run it with.
  const typedCommands = [flags.command, setupFrom(flags), ...runChecksFrom(flags)].flatMap((words) =>
    words ? [words] : [],
  )
  access.agreed.push(
    ...typedCommands.map((words) => programUse({ command: words, env: command ? envFrom(flags) : {} })),
  )
  return [parsed, access]
}
