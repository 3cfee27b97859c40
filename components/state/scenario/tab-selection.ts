import { storageName } from '@/components/api/access-store'
import { documentsOf } from '@/components/api/documents'
import type { ModelChoice } from '@/lib/scenario/model'
import type { Scenario } from '@/lib/scenario/scenario'

export const FIRST = 'trip-cost'
export const SCRIPTED: ModelChoice = { provider: 'scripted', id: '' }

/** What one tab has chosen. It survives a reload, and no other tab changes it. */
export interface TabSelection {
  scenarioId: string
  /** The model that was last picked. It runs every scenario that has none of its own. */
  picked: ModelChoice
  /** Lessons need no key, so they use the scripted model until another is picked in one. */
  lessonModel?: ModelChoice
  /** Scenario id → the run that it was last used for. Edits since then are meant for that run's follow-ups. */
  lastRuns: Record<string, string>
  /** The set-up of a run that was opened and matches no scenario. It becomes a draft only when edited. */
  opened?: { id: string; scenario: Scenario }
}

/** A new tab starts from what was last chosen in any. */
const choices = documentsOf<Pick<TabSelection, 'scenarioId' | 'picked'>>('choice')

export const loadSelection = (): TabSelection => ({
  scenarioId: FIRST,
  picked: SCRIPTED,
  lastRuns: {},
  ...choices.all().get('last'),
  ...JSON.parse(sessionStorage.getItem(storageName('selection')) ?? '{}'),
})

export function keepSelection(selection: TabSelection): void {
  const { scenarioId, picked } = selection
  choices.set('last', { scenarioId, picked })
  try {
    sessionStorage.setItem(storageName('selection'), JSON.stringify(selection))
  } catch {
    // A run's set-up may be too large to keep, and the run still has it.
    sessionStorage.setItem(storageName('selection'), JSON.stringify({ ...selection, opened: undefined }))
  }
}
