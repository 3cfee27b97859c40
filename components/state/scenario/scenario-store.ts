import { create } from 'zustand'
import { shallow } from 'zustand/shallow'
import { newDocumentId } from '@/components/api/documents'
import { isEqual } from '@/components/api/merge'
import { useReplica } from '@/components/api/replica'
import type { ScenarioEntry } from '@/lib/engine/setup/scenarios'
import { isSameModel, type ModelChoice } from '@/lib/scenario/model'
import type { Scenario } from '@/lib/scenario/scenario'
import { pinnedModels, scenarioDrafts } from './scenario-documents'
import { FIRST, keepSelection, loadSelection, SCRIPTED, type TabSelection } from './tab-selection'

interface Sources {
  entries: ScenarioEntry[]
  selection: TabSelection
  /** A lesson's scenario. While set, it replaces the person's own and takes all edits. It is never stored. */
  borrowed?: Scenario
}

interface ScenarioState extends Sources {
  id: string
  drafts: Record<string, Scenario>
  /** The model in the picker. */
  model: ModelChoice
  /** The set-up of the next turn. Undefined only until the entries have loaded. */
  scenario?: Scenario
}

export const useScenarios = create<ScenarioState>(() => ({
  entries: [],
  selection: { scenarioId: FIRST, picked: SCRIPTED, lastRuns: {} },
  id: FIRST,
  drafts: {},
  model: SCRIPTED,
}))

function loaded(scenario: Scenario | undefined): Scenario {
  if (!scenario) throw new Error('A page was rendered before the scenarios loaded.')
  return scenario
}
export const useScenario = (): Scenario => loaded(useScenarios((state) => state.scenario))
export const currentScenario = (): Scenario => loaded(useScenarios.getState().scenario)

/** The scenario of this id, without its unsaved edits. */
export const savedAs = (id: string, { entries, selection }: Sources = useScenarios.getState()): Scenario | undefined =>
  selection.opened?.id === id ? selection.opened.scenario : entries.find((entry) => entry.id === id)?.scenario

/** The scenario of this id, with its unsaved edits. */
export const editedAs = (id: string, state: Sources = useScenarios.getState()): Scenario | undefined =>
  scenarioDrafts.all().get(id)?.scenario ?? savedAs(id, state)

/** Whether a scenario runs on a model of its own, which is then part of its edits, rather than on the picked one. */
export const hasOwnModel = (id: string, state: Sources = useScenarios.getState()): boolean =>
  pinnedModels.all().has(id) ||
  [savedAs(id, state), editedAs(id, state)].some((scenario) => scenario && scenario.model.provider !== 'scripted')

function update(change: Partial<Sources> = {}): void {
  const before = useScenarios.getState()
  const state = { ...before, ...change }
  const { selection, borrowed } = state
  const id = editedAs(selection.scenarioId, state) ? selection.scenarioId : FIRST
  const base = borrowed ?? editedAs(id, state)
  const own = hasOwnModel(id, state) ? base?.model : undefined
  const model = borrowed ? (selection.lessonModel ?? SCRIPTED) : (own ?? selection.picked)
  const scenario = base && { ...base, model: borrowed ? { ...model, hostedTools: borrowed.model.hostedTools } : model }
  const drafts = Object.fromEntries([...scenarioDrafts.all()].map(([key, draft]) => [key, draft.scenario]))
  useScenarios.setState({
    ...state,
    id,
    drafts,
    model,
    scenario: shallow(scenario, before.scenario) ? before.scenario : scenario,
  })
}

useReplica.subscribe(({ bodies }, before) => {
  if ((['scenario-draft', 'pinned-model'] as const).some((kind) => bodies[kind] !== before.bodies[kind])) update()
})

export function choose(change: Partial<TabSelection>): void {
  const selection = { ...useScenarios.getState().selection, ...change }
  keepSelection(selection)
  update({ selection })
}

export const setEntries = (entries: ScenarioEntry[]): void =>
  update(useScenarios.getState().entries.length > 0 ? { entries } : { entries, selection: loadSelection() })

/** Undefined brings the person's own scenario back as it was. */
export const borrowScenario = (borrowed: Scenario | undefined): void => update({ borrowed })

export function setScenarioDraft(id: string, scenario: Scenario | undefined): void {
  const { version } = useScenarios.getState().entries.find((entry) => entry.id === id) ?? {}
  const base = scenarioDrafts.all().get(id)?.base ?? version
  scenarioDrafts.set(id, scenario && !isEqual(scenario, savedAs(id)) ? { scenario, base } : undefined)
}

export function editScenario(change: Partial<Scenario>): void {
  const { id, borrowed } = useScenarios.getState()
  const shown = currentScenario().model
  const { model = shown, ...rest } = change
  if (borrowed) {
    if (!change.model) return update({ borrowed: { ...borrowed, ...rest } })
    const picked = { ...model, hostedTools: undefined }
    return choose({ picked, lessonModel: picked })
  }
  const edited = loaded(editedAs(id))
  const isOwn = hasOwnModel(id)
  if (isOwn ? !isSameModel(model, shown) : !isEqual(model, shown)) choose({ picked: model })
  setScenarioDraft(id, { ...edited, ...rest, model: isOwn ? model : edited.model })
}

export const selectScenario = (scenarioId: string): void => choose({ scenarioId })

export const newScenarioId = (name: string): string =>
  [...(name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 40).split('-'), newDocumentId()]
    .filter(Boolean)
    .join('-')

/** Makes a scenario the current one, as a draft that is not saved yet. `pinned` keeps it on the scripted model. */
export function openDraft(scenario: Scenario, { pinned = false } = {}): void {
  const id = newScenarioId(scenario.name)
  if (pinned) pinnedModels.set(id, true)
  setScenarioDraft(id, scenario)
  selectScenario(id)
}
