import { documentsOf } from '@/components/api/documents'
import type { Scenario } from '@/lib/scenario/scenario'

interface ScenarioDraft {
  scenario: Scenario
  /** The version of the saved scenario that the edits began from. */
  base?: number
}

/** Unsaved edits by scenario id, so that switching scenarios loses none. A draft with no entry was never saved. */
export const scenarioDrafts = documentsOf<ScenarioDraft>('scenario-draft')

/** The scenarios that were offered as needing no key. Each keeps the scripted model until another is picked for it. */
export const pinnedModels = documentsOf<true>('pinned-model')

const BY_SCENARIO = [
  'pinned-model',
  'cases',
  'trial-options',
  'replaced-wording',
  'call-arguments',
  'tool-draft',
] as const

/** Copies the documents that belong to one scenario, such as its cases, to another. */
export function copyDocuments(from: string, to: string): void {
  for (const { all, set } of BY_SCENARIO.map((kind) => documentsOf(kind))) set(to, all().get(from))
}

/** Experiments that follow a scenario's edits go on following them once they are saved under another id. */
export function moveFollowers(from: string, to: string): void {
  const { all, set } = documentsOf<{ scenarioId?: string }>('experiment-draft')
  for (const [id, draft] of all()) if (draft.scenarioId === from) set(id, { ...draft, scenarioId: to })
}
