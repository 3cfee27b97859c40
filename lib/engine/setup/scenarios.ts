import { z } from 'zod'
import { BUILTIN_SCENARIOS, LESSON_SCENARIOS } from '../../samples/builtin-scenarios'
import { SAMPLE_AGENT, SAMPLE_AGENT_SCRIPT } from '../../samples/sample-agent-script'
import { InputError, NotFoundError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { Scenario } from '../../scenario/scenario'
import { refuseSecrets } from '../documents'
import { type Engine, redactorFor, type RequestContext } from '../engine'

export const ScenarioEntry = z.object({
  id: z.string(),
  builtin: z.boolean(),
  forLesson: z.boolean().optional(),
  /** Of a saved one. */
  version: z.int().optional(),
  scenario: Scenario,
})
export type ScenarioEntry = z.infer<typeof ScenarioEntry>

export async function listScenarios({ store }: Engine): Promise<ScenarioEntry[]> {
  const saved = (await store.documents.ofKind('scenario')).map(({ id, version, body }) => ({
    id,
    version,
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
  if (given === SAMPLE_AGENT) return SAMPLE_AGENT_SCRIPT
  throw new NotFoundError(
    `There is no scenario "${given}". Give a file, or one of: ${entries.map(({ id }) => id).join(', ')}.`,
  )
}

const ScenarioId = z.string().regex(/^[a-z0-9][a-z0-9-]{0,63}$/, 'expected lower-case letters, digits and hyphens')

/** Resolves to the new version. `version` is the one that was edited, or 0 for a new scenario. */
export async function saveScenario(
  context: RequestContext,
  id: string,
  { scenario, version }: { scenario: Scenario; version?: number },
): Promise<number> {
  if (BUILTIN_SCENARIOS.has(id))
    throw new InputError(`"${id}" is built in and cannot be replaced. Save it under another id.`)
  parseWith(ScenarioId, id, 'The scenario id')
  refuseSecrets('The scenario', scenario, redactorFor(context, [scenario]))
  return context.store.documents.put({ kind: 'scenario', id, version, body: scenario })
}

export async function deleteScenario({ store }: Engine, id: string): Promise<void> {
  await store.documents.put({ kind: 'scenario', id, body: null })
}
