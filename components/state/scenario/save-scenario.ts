import { currentAccess } from '@/components/api/access-store'
import { ApiError, call } from '@/components/api/call'
import { isEqual } from '@/components/api/merge'
import { announce, freshAnswer } from '@/components/api/queries'
import { copyDocuments, moveFollowers, scenarioDrafts } from './scenario-documents'
import { choose, currentScenario, editedAs, newScenarioId, setEntries, useScenarios } from './scenario-store'

const STALE =
  'This scenario was changed elsewhere after you began to edit it. Duplicate keeps your version as a copy, and Discard shows the other.'

const reload = async () => setEntries((await freshAnswer('GET /api/scenarios', {})).scenarios)

function freeName(name: string, taken: string[]): string {
  let free = name
  for (let count = 1; taken.includes(free); count++) free = `${name} copy${count > 1 ? ` ${count}` : ''}`
  return free
}

export const discardDraft = (): void => scenarioDrafts.set(useScenarios.getState().id, undefined)

/** A built-in scenario, or the set-up of a run, is never replaced: it is saved as a copy. */
export async function saveScenario({ asCopy = false } = {}): Promise<void> {
  const { id: from } = useScenarios.getState()
  const edited = editedAs(from) ?? currentScenario()
  const base = scenarioDrafts.all().get(from)?.base
  await reload()
  const { entries } = useScenarios.getState()
  const entry = entries.find(({ id }) => id === from)
  const isNew = asCopy || from.includes(':') || entry?.builtin
  const taken = entries.filter(({ id }) => isNew || id !== from).map(({ scenario }) => scenario.name)
  const scenario = { ...edited, name: freeName(edited.name, taken) }
  const id = isNew ? newScenarioId(scenario.name) : from
  const { version } = await call('PUT /api/scenarios/{id}', {
    params: { id },
    body: { scenario, version: isNew || !entry ? 0 : (base ?? 0), access: currentAccess() },
  }).catch((error: unknown) => {
    throw error instanceof ApiError && error.status === 409 ? new Error(STALE) : error
  })
  announce('GET /api/scenarios')
  await reload()

  const { lastRuns } = useScenarios.getState().selection
  const { [from]: run, ...otherRuns } = lastRuns
  if (isNew) copyDocuments(from, id)
  if (useScenarios.getState().id === from)
    choose({ scenarioId: id, lastRuns: run ? { ...otherRuns, [id]: run } : lastRuns })
  if (asCopy) return
  moveFollowers(from, id)
  // What was typed while the request was under way stays a draft.
  const latest = editedAs(from)
  scenarioDrafts.set(from, undefined)
  if (latest && !isEqual(latest, edited)) scenarioDrafts.set(id, { scenario: latest, base: version })
}

export async function deleteScenario(): Promise<void> {
  await call('DELETE /api/scenarios/{id}', { params: { id: useScenarios.getState().id } })
  announce('GET /api/scenarios')
  await reload()
}
