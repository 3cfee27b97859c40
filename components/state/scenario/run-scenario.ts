import { isEqual } from '@/components/api/merge'
import type { Scenario } from '@/lib/scenario/scenario'
import { choose, editedAs, hasOwnModel, useScenarios } from './scenario-store'
import { SCRIPTED } from './tab-selection'

export function rememberLastRun(runId: string): void {
  const { id, borrowed, selection } = useScenarios.getState()
  if (!borrowed) choose({ lastRuns: { ...selection.lastRuns, [id]: runId } })
}

/** Shows the set-up of a run that was opened, so that a follow-up goes on under it. No draft or model is changed. */
export function adoptRun(runId: string, recorded: Scenario): void {
  const { id: current, entries, drafts, borrowed, selection } = useScenarios.getState()
  if (borrowed) return
  const own = { id: `run:${runId}`, scenario: { ...recorded, model: SCRIPTED } }
  const ids = [current, ...entries.map((entry) => entry.id), ...Object.keys(drafts)]
  const matches = (id: string) =>
    (id === current || !hasOwnModel(id)) && isEqual({ ...editedAs(id), model: SCRIPTED }, own.scenario)
  const id =
    ids.find((other) => selection.lastRuns[other] === runId) ??
    (own.id in drafts ? own.id : ids.find(matches)) ??
    own.id
  choose({ scenarioId: id, lastRuns: { ...selection.lastRuns, [id]: runId }, ...(id === own.id && { opened: own }) })
}
