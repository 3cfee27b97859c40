import { preview } from '../text/format'
import { textOf } from './content'
import type { StopReason } from './events'
import { type Run, type RunStatus, statusOf } from './run'
import { type ModelChoice, modelName } from './setup/model'

/** A run as one row of a list. */
export interface RunListing {
  id: string
  createdAt: number
  /** Its source kept no times, so `createdAt` is when it was imported. */
  untimed: boolean
  /** The start of the first message. */
  title: string
  scenario: string
  model: string
  source: string
  service: string | null
  status: RunStatus
  stopReason: StopReason | null
  turns: number
  modelCalls: number
  toolCalls: number
  tokens: number
  costUsd: number | null
  /** Some of the cost is at the scripted model's example price. */
  example: boolean
  /** Some of the tokens were not reported by a provider. */
  estimated: boolean
}

/** A trace may not name its model. */
export const listedModel = (run: Run, choice: ModelChoice): string =>
  run.imported && !choice.id ? 'unknown' : modelName(choice)

export function listingOf(id: string, run: Run): RunListing {
  const { turns, setup } = run.main
  const unpriced = turns.some((turn) => turn.setup.model.price === null || turn.setup.cheaper?.price === null)
  const unknown = run.imported
    ? run.decisions.length === 0 || run.decisions.some(({ ended }) => ended?.costUsd === null)
    : unpriced && run.decisions.some((decision) => decision.model.price === null)
  const startedAt = (run.fork ?? run.events.find(({ at }) => at !== null))?.at ?? null
  return {
    id,
    createdAt: startedAt ?? Date.now(),
    untimed: startedAt === null,
    title: preview(textOf(turns[0]?.started.content ?? []), 120),
    scenario: setup.scenario.name,
    model: listedModel(run, setup.model.choice),
    source: run.source,
    service: run.imported?.service ?? null,
    status: statusOf(run),
    stopReason: turns.at(-1)?.stopped?.reason ?? null,
    turns: turns.length,
    modelCalls: run.decisions.length,
    toolCalls: run.calls.size,
    tokens: turns.reduce((sum, turn) => sum + turn.spent.tokens, 0),
    costUsd: unknown ? null : turns.reduce((sum, turn) => sum + turn.spent.costUsd, 0),
    example: turns.some(({ setup }) => setup.model.price?.source === 'example'),
    estimated: turns.some((turn) => turn.spent.estimated),
  }
}
