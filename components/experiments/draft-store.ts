import { create } from 'zustand'
import {
  currentScenario,
  editedAs,
  editScenario,
  useScenario,
  useScenarios,
} from '@/components/scenario/scenario-store'
import { DEFAULT_VARIANTS, type Design } from '@/lib/experiments/compare/design'
import { isStandIn } from '@/lib/trace/setup/model'

const STORAGE = 'turnscope.experiment'

export interface Draft {
  design: Design
  /** The scenario that it follows, edits included. Without one, the design's own stands. */
  scenarioId?: string
}

interface DraftState {
  draft?: Draft
  /** The draft that the present one took the place of. */
  replaced?: Draft
  /** Grows with each new draft, so that nothing half typed or allowed carries over. */
  round: number
  /** The browser has no room for it. */
  unkept?: boolean
}

function kept(): Draft | undefined {
  try {
    return JSON.parse(localStorage.getItem(STORAGE) ?? 'null') ?? undefined
  } catch {
    return undefined
  }
}

export const useDraft = create<DraftState>(() => ({ draft: kept(), round: 0 }))

export function setDraft(draft: Draft): void {
  try {
    localStorage.setItem(STORAGE, JSON.stringify(draft))
    useDraft.setState({ draft, unkept: false })
  } catch {
    useDraft.setState({ draft, unkept: true })
  }
}

export function editDesign(change: Partial<Design>): void {
  const { draft } = useDraft.getState()
  if (draft) setDraft({ ...draft, design: { ...draft.design, ...change } })
}

export function showExperiment(id?: string): void {
  history.pushState(null, '', id ? `?${new URLSearchParams({ id })}` : location.pathname)
}

export function replaceDraft(next: Draft): void {
  useDraft.setState(({ draft, round }) => ({ replaced: draft, round: round + 1 }))
  setDraft(next)
}

/** A design that names a real model brings it to the picker. Any other runs on the picker's. */
export function openDesign(design: Design): void {
  const { model } = design.scenario
  if (!isStandIn(model) && model.id) editScenario({ model })
  replaceDraft({ design })
}

export function newDraft(): void {
  const scenario = currentScenario()
  const tasks = [{ message: scenario.samples[0] ?? '', expect: [] }]
  const design: Design = { version: 1, scenario, tasks, expect: [], variants: DEFAULT_VARIANTS, repeats: 3 }
  replaceDraft({ design, scenarioId: useScenarios.getState().id })
  showExperiment()
}

/** The draft with its scenario as it now stands, on the picker's model. */
export function useDesign({ design, scenarioId }: Draft): Design {
  const { model } = useScenario()
  const followed = useScenarios((state) => (scenarioId === undefined ? undefined : editedAs(scenarioId, state)))
  return { ...design, scenario: { ...(followed ?? design.scenario), model } }
}
