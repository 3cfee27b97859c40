import { agreeTo } from '@/components/api/access-store'
import { newDocumentId } from '@/components/api/documents'
import { isEqual } from '@/components/api/merge'
import { keepOutbox } from '@/components/api/outbox'
import { push } from '@/components/api/sync'
import { addDraft, type ExperimentDraft } from '@/components/state/experiment-drafts'
import { type CourseProgress, updateProgress } from '@/components/state/lesson-progress'
import { ownLessons } from '@/components/state/own-lessons'
import { changeCases } from '@/components/state/scenario/cases-store'
import { pinnedModels, scenarioDrafts } from '@/components/state/scenario/scenario-documents'
import { keepSelection, SCRIPTED } from '@/components/state/scenario/tab-selection'
import type { ScenarioEntry } from '@/lib/engine/setup/scenarios'
import type { Case } from '@/lib/experiments/selection/case'
import { SAMPLE_SCENARIO } from '@/lib/experiments/selection/sample'
import type { LessonEntry } from '@/lib/lessons/course'
import type { ModelChoice } from '@/lib/scenario/model'
import type { Scenario } from '@/lib/scenario/scenario'

interface Choices {
  id: string
  drafts: Record<string, Scenario>
  model: ModelChoice
  runId?: string
}

/** Returns the id that the draft has now. Each tab had drafts of its own, so two that differ are both kept. */
function carryDraft(id: string, given: Scenario, entry: ScenarioEntry | undefined): string {
  // A draft held a copy of the picker's model, which was never used.
  const scenario = { ...given, model: entry?.scenario.model ?? SCRIPTED }
  const held = scenarioDrafts.all()
  const [same] = [...held].find(([key, draft]) => key.startsWith(id) && isEqual(draft.scenario, scenario)) ?? []
  if (same !== undefined) return same
  const key = held.has(id) ? `${id}:${newDocumentId()}` : id
  scenarioDrafts.set(key, { scenario, base: entry?.version })
  if (!entry && scenario.name === SAMPLE_SCENARIO.name) pinnedModels.set(key, true)
  return key
}

/** Moves what version 0.1 kept in the browser to the store. Nothing is removed until it is stored or in the outbox. */
export async function migrateBrowserData(entries: ScenarioEntry[]): Promise<void> {
  const taken: (() => void)[] = []
  function take<Value>(name: string, storage = localStorage): Value | undefined {
    try {
      const value: Value | null = JSON.parse(storage.getItem(`turnscope.${name}`) ?? 'null')
      taken.push(() => storage.removeItem(`turnscope.${name}`))
      return value ?? undefined
    } catch {
      return undefined
    }
  }

  const selections = [take<Choices>('drafts', sessionStorage), take<Choices>('drafts')].flatMap((choices) => {
    if (!choices) return []
    let scenarioId = choices.id
    for (const [id, draft] of Object.entries(choices.drafts)) {
      const key = carryDraft(
        id,
        draft,
        entries.find((entry) => entry.id === id),
      )
      if (id === choices.id) scenarioId = key
    }
    return { scenarioId, picked: choices.model, lastRuns: choices.runId ? { [scenarioId]: choices.runId } : {} }
  })
  if (selections[0]) keepSelection(selections[0])

  for (const [id, cases] of Object.entries(take<Record<string, Case[]>>('cases') ?? {}))
    changeCases((held) => [...held, ...cases.filter((given) => !held.some((other) => isEqual(given, other)))], id)
  const experiment = take<ExperimentDraft>('experiment')
  if (experiment) addDraft(experiment)
  for (const { id, lesson } of take<{ state: { own: LessonEntry[] } }>('lessons')?.state.own ?? [])
    ownLessons.set(isEqual(ownLessons.all().get(id) ?? lesson, lesson) ? id : `${id} ${newDocumentId()}`, lesson)
  const progress = take<{ state: CourseProgress }>('progress')?.state
  if (progress)
    updateProgress(({ lessons, review }) => ({
      lessons: { ...progress.lessons, ...lessons },
      review: { ...progress.review, ...review },
    }))
  agreeTo(take<string[]>('agreed') ?? [])

  await push()
  if (keepOutbox()) for (const remove of taken) remove()
}
