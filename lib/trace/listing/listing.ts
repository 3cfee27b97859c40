import { preview } from '../../base/format'
import { isCopied, isCopiedCall } from '../copied'
import { messageText } from '../words/message-text'
import type { RunListing } from './listing-schema'
import { billedUsage, type Decision, type Run, type Spent, statusOf } from '../run'
import { type ModelChoice, modelName } from '../../scenario/model'
import { sourceLabelsOf } from '../labels/run-labels'

// Only the types, so that a page can use this file without loading zod.
export type * from './listing-schema'

/** A trace may not name its model. */
export const listedModel = (run: Run, choice: ModelChoice): string =>
  run.imported && !choice.id && choice.provider !== 'scripted' ? 'unknown' : modelName(choice)

export const isExample = ({ model }: Decision): boolean => model.price?.source === 'example'

/** A model or a trace may give any text as a name. */
export const listedName = (text: string): string => preview(text, 200) || '(no name)'

function spentOn({ started, ended }: Decision): Pick<Spent, 'tokens' | 'costUsd'> {
  const usage = ended && billedUsage(started, ended)
  return { tokens: usage ? usage.inputTokens + usage.outputTokens : 0, costUsd: ended?.costUsd ?? ended?.knownUsd ?? 0 }
}

export function listingOf(id: string, run: Run): RunListing {
  const { turns, setup } = run.main
  // The loop lists its run at every step, so one that can hold no copies is not searched for them.
  const mayCopy = run.fork ?? run.imported
  const decisions = mayCopy ? run.decisions.filter(({ ended }) => !isCopied(run, ended)) : run.decisions
  const spent = run.fork ? decisions.map(spentOn) : turns.map((turn) => turn.spent)
  const mayLack = turns.some(
    ({ spent: { incomplete }, setup: { model, cheaper } }) => incomplete || !model.price || cheaper?.price === null,
  )
  const unknown = mayLack ? decisions.filter(({ ended, model }) => (ended ? ended.costUsd : model.price) === null) : []
  const isKnown = unknown.length === 0 && (run.decisions.length > 0 || !run.imported)
  const isPartlyKnown =
    unknown.length > 0 &&
    (unknown.every(({ ended, model }) => ended?.unmetered && model.price) ||
      decisions.some((each) => (each.ended?.costUsd ?? each.ended?.knownUsd) && !isExample(each)))
  const labels = sourceLabelsOf(run)
  const startedAt = (run.fork ?? run.events.find(({ at }) => at !== null))?.at ?? null
  return {
    id,
    createdAt: startedAt ?? Date.now(),
    untimed: startedAt === null,
    title: preview(messageText(turns[0]?.started.content ?? []), 120),
    scenario: setup.scenario.name,
    model: listedModel(run, setup.model.choice),
    source: run.source,
    service: run.imported?.service ?? labels.service ?? null,
    labels,
    forkOf: run.fork?.from ?? null,
    status: statusOf(run),
    stopReason: turns.at(-1)?.stopped?.reason ?? null,
    turns: turns.length,
    modelCalls: decisions.length,
    toolCalls: mayCopy ? [...run.calls.values()].filter((call) => !isCopiedCall(run, call)).length : run.calls.size,
    tokens: spent.reduce((sum, { tokens }) => sum + tokens, 0),
    costUsd: isKnown ? spent.reduce((sum, { costUsd }) => sum + costUsd, 0) : null,
    ...(isPartlyKnown && { knownUsd: decisions.reduce((sum, each) => sum + spentOn(each).costUsd, 0) }),
    example: turns.some(({ setup }) => setup.model.price?.source === 'example'),
    estimated: turns.some((turn) => turn.spent.estimated),
  }
}
