import { createSerializer, parseAsString, useQueryStates } from 'nuqs'
import { useCallback } from 'react'
import { inProject } from './run/address'
import { documentsOf, newDocumentId } from '@/components/api/documents'
import { isEqual } from '@/components/api/merge'
import { DEFAULT_VARIANTS, type Design } from '@/lib/experiments/compare/design'
import { isStandIn, type ModelChoice } from '@/lib/scenario/model'
import { currentScenario, editedAs, useScenario, useScenarios } from './scenario/scenario-store'

export interface ExperimentDraft {
  design: Design
  /** The scenario that it follows, edits included. Without one, the scenario in the design is used. */
  scenarioId?: string
  /** Without one, it runs on the model in the picker. */
  model?: ModelChoice
}

/** Their ids sort by age. */
export const experimentDrafts = documentsOf<ExperimentDraft>('experiment-draft')

export const newestFirst = (drafts: ReadonlyMap<string, ExperimentDraft>): [string, ExperimentDraft][] =>
  [...drafts].toSorted(([a], [b]) => (a < b ? 1 : -1))

/** The draft in the address, or else the newest. */
export function shownDraft(wanted: string | null, drafts = experimentDrafts.all()) {
  const all = newestFirst(drafts)
  return all.find(([id]) => id === wanted) ?? all.at(0)
}

/** A stored experiment, a draft, or the observation of a run that a draft is to be made from. */
const PARAMS = { id: parseAsString, draft: parseAsString, run: parseAsString, seq: parseAsString }
const serialize = createSerializer(PARAMS)

export const experimentAddress = (place: { id: string } | { draft: string }): string =>
  inProject(serialize('/experiments', place))

/** What the Experiments page shows. It is kept in the address. */
export function useExperimentLocation() {
  const [place, setPlace] = useQueryStates(PARAMS)
  const show = useCallback(
    (next: { id?: string; draft?: string }, history: 'push' | 'replace' = 'push'): void =>
      void setPlace({ id: null, draft: null, run: null, seq: null, ...next }, { history }),
    [setPlace],
  )
  return { ...place, show }
}

/** Edits to the draft on screen. */
export function useDraftEdits() {
  const { draft: wanted } = useExperimentLocation()
  function editDraft(change: Partial<ExperimentDraft>): void {
    const [id, draft] = shownDraft(wanted) ?? []
    if (id && draft) experimentDrafts.set(id, { ...draft, ...change })
  }
  function editDesign(change: Partial<Design>): void {
    const [, draft] = shownDraft(wanted) ?? []
    if (draft) editDraft({ design: { ...draft.design, ...change } })
  }
  return { editDraft, editDesign }
}

/** Returns its id. No draft is ever replaced, and one that is there already is not added twice. */
export function addDraft(draft: ExperimentDraft): string {
  const [id = newDocumentId()] = [...experimentDrafts.all()].find(([, other]) => isEqual(other, draft)) ?? []
  experimentDrafts.set(id, draft)
  return id
}

/** A design keeps a model that it names, and the scripted one if it has a script for it. */
export function addDesign(design: Design): string {
  const { model, script } = design.scenario
  const isOwn = isStandIn(model) ? model.provider === 'scripted' && script.length > 0 : model.id !== ''
  return addDraft({ design, model: isOwn ? model : undefined })
}

export function newDraft(): string {
  const scenario = currentScenario()
  const tasks = [{ message: scenario.samples[0] ?? '', expect: [] }]
  const design: Design = { version: 1, scenario, tasks, expect: [], variants: DEFAULT_VARIANTS, repeats: 3 }
  return addDraft({ design, scenarioId: useScenarios.getState().id })
}

/** The draft with its scenario as it now stands, on the model that it will run on. */
export function useDesign({ design, scenarioId, model }: ExperimentDraft): Design {
  const inPicker = useScenario().model
  const followed = useScenarios((state) => (scenarioId === undefined ? undefined : editedAs(scenarioId, state)))
  return { ...design, scenario: { ...(followed ?? design.scenario), model: model ?? inPicker } }
}
