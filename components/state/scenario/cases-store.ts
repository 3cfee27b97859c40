import { documentsOf } from '@/components/api/documents'
import type { Case } from '@/lib/experiments/selection/case'
import { useScenarios } from './scenario-store'

/** `invalidArgs` is what was typed as a check, while it cannot be read as one. */
export type DraftCase = Case & { invalidArgs?: string }

const NONE: DraftCase[] = []

/** The cases of each scenario, by its id. */
export const caseSets = documentsOf<DraftCase[]>('cases')

export function useCases(): DraftCase[] {
  const id = useScenarios((state) => state.id)
  return caseSets.useAll().get(id) ?? NONE
}

export function changeCases(change: (cases: DraftCase[]) => DraftCase[], id = useScenarios.getState().id): void {
  const cases = change(caseSets.all().get(id) ?? NONE)
  caseSets.set(id, cases.length > 0 ? cases : undefined)
}

/** They go to the scenario that was open when they were asked for. */
export async function addCases(added: Case[] | Promise<Case[]>): Promise<void> {
  const { id } = useScenarios.getState()
  const cases = await added
  changeCases((before) => [...before, ...cases], id)
}
