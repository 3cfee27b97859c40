import { z } from 'zod'
import { BUILTIN_SCENARIOS, LESSON_SCENARIOS } from '../scenarios/builtin-scenarios'
import { InputError, NotFoundError } from '../text/input-error'
import { parseWith } from '../text/parse-with'
import { removeSecrets } from '../text/secrets'
import { Scenario } from '../trace/setup/scenario'
import { type Access, knownSecrets } from './access'
import type { Engine } from './engine'

export interface ScenarioEntry {
  id: string
  builtin: boolean
  forLesson?: boolean
  scenario: Scenario
}

export async function listScenarios({ store }: Engine): Promise<ScenarioEntry[]> {
  const saved = (await store.scenarios()).map(({ id, body }) => ({
    id,
    builtin: false,
    scenario: Scenario.parse(body),
  }))
  return [
    ...[...BUILTIN_SCENARIOS].map(([id, scenario]) => ({
      id,
      builtin: true,
      forLesson: id in LESSON_SCENARIOS,
      scenario,
    })),
    ...saved.toSorted((a, b) => a.scenario.name.localeCompare(b.scenario.name)),
  ]
}

/** A scenario given whole, or by the id of a built-in or saved one. */
export async function findScenario(engine: Engine, given: unknown): Promise<Scenario> {
  if (typeof given !== 'string') return parseWith(Scenario, given, 'The scenario')
  const entries = await listScenarios(engine)
  const entry = entries.find(({ id }) => id === given)
  if (entry) return entry.scenario
  throw new NotFoundError(
    `There is no scenario "${given}". Give a file, or one of: ${entries.map(({ id }) => id).join(', ')}.`,
  )
}

const ScenarioId = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'expected lower-case letters, digits and hyphens')

export async function saveScenario(engine: Engine, id: string, scenario: Scenario, access: Access): Promise<void> {
  if (BUILTIN_SCENARIOS.has(id))
    throw new InputError(`"${id}" is built in and cannot be replaced. Save it under another id.`)
  const [secret] = removeSecrets(scenario, { keys: knownSecrets(engine, access, scenario)(), shapes: true }).removed
  if (secret)
    throw new InputError(`The scenario holds a secret (${secret}), and secrets are never stored. Remove it, then save.`)
  await engine.store.saveScenario(parseWith(ScenarioId, id, 'The scenario id'), scenario)
}
