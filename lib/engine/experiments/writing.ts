import { countTool } from '../../cost/count-tokens'
import { budgetOf } from '../../experiments/budget'
import { askOnce, promptContext } from '../../experiments/selection/ask-case'
import type { Case } from '../../experiments/selection/case'
import { triedModel, variantsOf } from '../../experiments/selection/plan-selection'
import { itemAt, type GradedDecision, type Selection } from '../../experiments/selection/selection'
import {
  casesPrompt,
  rewritePrompt,
  splitCases,
  writtenCases,
  writtenChanges,
} from '../../experiments/selection/writing'
import { type Cost, Limit, NO_SPEND } from '../../experiments/attempt'
import { InputError, NotFoundError } from '../../base/input-error'
import { textOf } from '../../base/content'
import { contextOf } from '../../trace/context'
import { argsOf } from '../../trace/reply'
import type { PricedModel } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import type { Engine, RequestContext } from '../engine'
import { loadExperiment, type StartedExperiment, startExperiment } from './experiments'
import { connectModel, selection } from './selection'
import { loadRun } from '../runs/runs'
import { offeredTools } from './trial-catalogs'

async function write(context: RequestContext, model: PricedModel, prompt: string, limit: Limit, signal: AbortSignal) {
  if (model.choice.provider === 'scripted')
    throw new InputError('The scripted model cannot write. Choose a real model in the model picker, or with --model.')
  const account = budgetOf({ ...limit, concurrency: 1 }, NO_SPEND).open()
  const call = account.meter(model, await connectModel(context, model.choice, []))
  const [reply, cost] = await askOnce({ model, call, signal }, promptContext(prompt))
  if (account.limited)
    throw new InputError('That one call would pass the spending limit. Raise it, or use a smaller catalog.')
  if ('error' in reply) throw new InputError(reply.error.message)
  return { text: textOf(reply.parts), cost }
}

export async function writeCases(
  context: RequestContext,
  scenario: Scenario,
  count: number,
  signal: AbortSignal,
): Promise<{ cases: Case[]; cost: Cost }> {
  const tools = await offeredTools(context, scenario)
  if (tools.length === 0) throw new InputError('There are no tools to write cases for. Add some first.')
  const { text, cost } = await write(
    context,
    triedModel(scenario.model, Date.now()),
    casesPrompt(tools, count),
    Limit.parse({}),
    signal,
  )
  return { cases: writtenCases(text, tools, count), cost }
}

/** Has a variant's model reword its catalog from half of the cases, and starts an experiment on the other half. */
export async function suggestRewrite(
  context: RequestContext,
  id: string,
  variant: number,
  signal: AbortSignal,
): Promise<StartedExperiment> {
  const experiment = await loadExperiment<Selection, GradedDecision>(context, id)
  const { spec, limit } = experiment
  const chosen = experiment.kind === 'selection' ? spec.variants[variant] : undefined
  if (!chosen) throw new InputError(`Experiment ${id} is not a selection trial with a variant ${variant}.`)
  const { tools, instructions, system, defer = spec.defer } = itemAt(spec.catalogs, chosen.catalog)
  const model = itemAt(spec.models, chosen.model)
  const { text, cost } = await write(context, model, rewritePrompt(experiment, variant, tools), limit, signal)

  const changes = writtenChanges(text, tools)
  const reworded = tools.map((tool) =>
    countTool({ ...tool, description: changes.find(({ name }) => name === tool.name)?.after ?? tool.description }),
  )
  const catalogs = [
    { name: 'Before', tools, instructions, system },
    { name: 'Suggested', tools: reworded, instructions, system },
  ]
  const parts = { catalogs, models: [model], distractors: [] }
  const { shown, held } = splitCases(spec)
  const scored: Selection = {
    ...spec,
    ...parts,
    defer,
    name: `Rewrite for ${spec.name}`,
    variants: variantsOf(parts),
    cases: held.map((place) => itemAt(spec.cases, place)),
    rewrite: { changes, shown: shown.length, cost },
  }
  return startExperiment(context, selection, scored, limit)
}

/** The model call that began at event `seq`, as a case that expects what the model did there. */
export async function caseFromRun(engine: Engine, id: string, seq: number): Promise<Case> {
  const decision = (await loadRun(engine, id)).decisions.find(({ started }) => started.seq === seq)
  if (!decision) throw new NotFoundError(`Event ${seq} of run ${id} is not the start of a model call.`)
  const { system, tools, items } = contextOf({ ...decision, signedFor: '' })
  const asked = items.findLast((item) => item.kind === 'user')
  if (!asked || !('content' in asked)) throw new InputError('The trace does not hold what this call was asked.')
  const calls = (decision.ended?.parts ?? []).filter((part) => part.type === 'call')
  return {
    id: `${id}:${seq}`,
    prompt: textOf(asked.content).trim() || '(no text)',
    tool: calls.map(({ name }) => name).join(' + '),
    args: calls.length > 1 ? calls.map((call) => argsOf(call) ?? {}) : (calls[0] && argsOf(calls[0])) || undefined,
    source: 'run',
    system: system.text,
    context: items,
    catalog: tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
  }
}
