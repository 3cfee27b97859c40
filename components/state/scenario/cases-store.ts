import { documentsOf } from '@/components/api/documents'
import type { Case } from '@/lib/experiments/selection/case'
import { useScenarios } from './scenario-store'

const NONE: Case[] = []

/** The cases of each scenario, by its id. */
export const caseSets = documentsOf<Case[]>('cases')

export function useCases(): Case[] {
  const id = useScenarios((state) => state.id)
  return caseSets.useAll().get(id) ?? NONE
}

export function changeCases(change: (cases: Case[]) => Case[], id = useScenarios.getState().id): void {
  const cases = change(caseSets.all().get(id) ?? NONE)
  caseSets.set(id, cases.length > 0 ? cases : undefined)
}

/** They go to the scenario that was open when they were asked for. */
export async function addCases(added: Case[] | Promise<Case[]>): Promise<void> {
  const { id } = useScenarios.getState()
  const cases = await added
  changeCases((before) => [...before, ...cases], id)
}
