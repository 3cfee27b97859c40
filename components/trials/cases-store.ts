import { create } from 'zustand'
import { useScenarios } from '@/components/scenario/scenario-store'
import type { Case } from '@/lib/experiments/selection/case'

const STORAGE = 'turnscope.cases'
const NONE: Case[] = []

type CaseSets = Record<string, Case[]>

function kept(): CaseSets {
  try {
    return JSON.parse(localStorage.getItem(STORAGE) ?? '{}')
  } catch {
    return {}
  }
}

/** The cases of each scenario, by its id. `unkept`: the browser has no room for them. */
export const useCaseSets = create<{ sets: CaseSets; unkept?: boolean }>(() => ({ sets: kept() }))

// A case made in another tab would otherwise be lost at the next edit here.
globalThis.addEventListener?.('storage', ({ key }) => {
  if (key === STORAGE && !useCaseSets.getState().unkept) useCaseSets.setState({ sets: kept() })
})

export function useCases(): Case[] {
  const id = useScenarios((state) => state.id)
  return useCaseSets(({ sets }) => sets[id] ?? NONE)
}

export function changeCases(change: (cases: Case[]) => Case[], id = useScenarios.getState().id): void {
  const { [id]: before = NONE, ...others } = useCaseSets.getState().sets
  const cases = change(before)
  const sets = cases.length > 0 ? { ...others, [id]: cases } : others
  try {
    localStorage.setItem(STORAGE, JSON.stringify(sets))
    useCaseSets.setState({ sets, unkept: false })
  } catch {
    useCaseSets.setState({ sets, unkept: true })
  }
}

/** They go to the scenario that was open when they were asked for. */
export async function addCases(added: Case[] | Promise<Case[]>): Promise<void> {
  const { id } = useScenarios.getState()
  const cases = await added
  changeCases((before) => [...before, ...cases], id)
}
