import stringify from 'safe-stable-stringify'
import { create } from 'zustand'
import { api, apiWithAccess } from '@/components/api/client'
import type { ScenarioEntry } from '@/lib/server/scenarios'
import { messageOf } from '@/lib/text/input-error'
import type { ModelChoice } from '@/lib/trace/setup/model'
import type { Scenario } from '@/lib/trace/setup/scenario'

const STORAGE = 'turnscope.drafts'
const FIRST = 'trip-cost'
/** The draft that holds the set-up of a run that was opened from the list. */
const FROM_RUN = 'from:run'

/** What survives a reload. */
interface Choices {
  id: string
  /** Unsaved edits by scenario id, so that switching scenarios loses none. A draft with no entry was never saved. */
  drafts: Record<string, Scenario>
  /** The picker's model goes along from one scenario to the next. */
  model: ModelChoice
  /** The run that this set-up was last used for. */
  runId?: string
}

interface ScenarioState extends Choices {
  entries: ScenarioEntry[]
  /** The set-up of the next turn. Undefined only until the entries have loaded. */
  scenario?: Scenario
  /** A lesson's scenario. It stands in front of the person's own and takes all edits, and is never stored. */
  borrowed?: Scenario
  error?: string
  /** The browser has no room for the drafts. */
  unkept?: boolean
}

export const useScenarios = create<ScenarioState>(() => ({
  entries: [],
  id: FIRST,
  drafts: {},
  model: { provider: 'scripted', id: '' },
}))

function loaded(scenario: Scenario | undefined): Scenario {
  if (!scenario) throw new Error('A page was rendered before the scenarios loaded.')
  return scenario
}
export const useScenario = (): Scenario => loaded(useScenarios((state) => state.scenario))
export const currentScenario = (): Scenario => loaded(useScenarios.getState().scenario)

const savedAs = (id: string, entries = useScenarios.getState().entries) =>
  entries.find((entry) => entry.id === id)?.scenario

/** The scenario of this id, with its unsaved edits. */
export const editedAs = (id: string, { drafts, entries }: ScenarioState): Scenario | undefined =>
  drafts[id] ?? savedAs(id, entries)

const isSame = (a: Scenario, b: Scenario | undefined) =>
  stringify({ ...a, model: null }) === stringify({ ...b, model: null })

function update(change: Partial<ScenarioState>): void {
  const next = { ...useScenarios.getState(), ...change }
  const { drafts, entries, model, runId, borrowed } = next
  const id = drafts[next.id] || savedAs(next.id, entries) ? next.id : FIRST
  const base = editedAs(id, next)
  let unkept = false
  try {
    const choices = JSON.stringify({ id, drafts, model, runId } satisfies Choices)
    // Each tab keeps its own, and a new tab starts from the latest.
    for (const storage of [sessionStorage, localStorage]) storage.setItem(STORAGE, choices)
  } catch {
    unkept = true
  }
  const scenario = borrowed
    ? { ...borrowed, model: { ...model, hostedTools: borrowed.model.hostedTools } }
    : base && { ...base, model }
  useScenarios.setState({ ...next, id, unkept, scenario })
}

export async function loadScenarios(): Promise<void> {
  try {
    const { scenarios: entries } = await api<{ scenarios: ScenarioEntry[] }>('scenarios')
    const first = useScenarios.getState().entries.length === 0
    const kept: Partial<Choices> = first
      ? JSON.parse(sessionStorage.getItem(STORAGE) ?? localStorage.getItem(STORAGE) ?? '{}')
      : {}
    update({ ...kept, entries, error: undefined })
  } catch (error) {
    useScenarios.setState({ error: messageOf(error) })
  }
}

function withDraft(id: string, scenario: Scenario | undefined): Choices['drafts'] {
  const { [id]: _, ...others } = useScenarios.getState().drafts
  return scenario && !isSame(scenario, savedAs(id)) ? { ...others, [id]: scenario } : others
}

/** Undefined brings the person's own scenario back as it was. */
export const borrowScenario = (borrowed: Scenario | undefined): void => update({ borrowed })

export function editScenario(change: Partial<Scenario>): void {
  const { id, borrowed } = useScenarios.getState()
  if (borrowed)
    return update(
      change.model ? { model: { ...change.model, hostedTools: undefined } } : { borrowed: { ...borrowed, ...change } },
    )
  const scenario = { ...currentScenario(), ...change }
  update({ drafts: withDraft(id, scenario), model: scenario.model })
}

/** A scenario that names no real model keeps the one in the picker. */
const modelFor = (scenario: Scenario | undefined): ModelChoice =>
  scenario && scenario.model.provider !== 'scripted' ? scenario.model : useScenarios.getState().model

export const selectScenario = (id: string): void => update({ id, model: modelFor(savedAs(id)) })

const newId = (name: string): string =>
  [...(name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-').slice(0, 40).split('-'), Date.now().toString(36)]
    .filter(Boolean)
    .join('-')

/** Makes a scenario the current one, as a draft that is not saved yet. */
export function openDraft(scenario: Scenario): void {
  const id = newId(scenario.name)
  update({ id, drafts: withDraft(id, scenario), model: modelFor(scenario) })
}

export function usedForRun(runId: string): void {
  if (!useScenarios.getState().borrowed) update({ runId })
}

/** Shows the set-up of a run that was opened, so that a follow-up goes on under it. */
export function adoptRun(runId: string, scenario: Scenario): void {
  const { drafts, entries, ...state } = useScenarios.getState()
  if (state.runId === runId || state.borrowed) return
  const ids = [state.id, ...entries.map((entry) => entry.id), ...Object.keys(drafts)]
  const id = ids.find((other) => isSame(scenario, drafts[other] ?? savedAs(other))) ?? FROM_RUN
  update({ id, runId, model: scenario.model, drafts: id === FROM_RUN ? withDraft(id, scenario) : drafts })
}

export const discardDraft = (): void => update({ drafts: withDraft(useScenarios.getState().id, undefined) })

/** A built-in scenario is never replaced: it is saved as a copy. */
export async function saveScenario({ asCopy = false } = {}): Promise<void> {
  const { id: from, entries } = useScenarios.getState()
  const current = currentScenario()
  const isNew = asCopy || from === FROM_RUN || entries.some((entry) => entry.id === from && entry.builtin)
  const isTaken = entries.some((entry) => entry.scenario.name === current.name && (isNew || entry.id !== from))
  const scenario = { ...current, name: isTaken ? `${current.name} copy` : current.name }
  const id = isNew ? newId(scenario.name) : from
  await apiWithAccess(`scenarios/${id}`, { scenario }, 'PUT')
  await loadScenarios()
  update({ id, drafts: asCopy ? useScenarios.getState().drafts : withDraft(from, undefined) })
}

export async function deleteScenario(): Promise<void> {
  await api(`scenarios/${useScenarios.getState().id}`, { method: 'DELETE' })
  discardDraft()
  await loadScenarios()
}
