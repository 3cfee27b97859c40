import { countParts } from '../../cost/count-tokens'
import { askCase, contextsOf, estimateCall } from '../../experiments/selection/ask-case'
import { planSelection } from '../../experiments/selection/plan-selection'
import { itemAt, type GradedDecision, type Selection, SelectionRequest } from '../../experiments/selection/selection'
import { writeSelectionReport } from '../../experiments/selection/write-report'
import type { Model } from '../../models/model'
import { scriptedModel } from '../../models/scripted/scripted-model'
import { bestFit } from '../../models/scripted/best-fit'
import { instructionsOf, sentInstructions } from '../../tools/mcp/instructions'
import { parseWith } from '../../base/parse-with'
import { textOf } from '../../base/content'
import type { ModelChoice } from '../../scenario/model'
import { Script } from '../../scenario/script'
import type { ExperimentKind } from './experiment-kind'
import { redactorFor, type RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { offeredTools, ownCatalogs, variantCatalog, variantScenario } from './trial-catalogs'
import { aboutTrial, trialOutcome } from './trial-listing'
import { unusedSearch } from '../../models/scripted/search-first'

/** With no script to follow, the scripted model calls the tool whose description shares the most words with the prompt, after searching for those words. */
const wordMatcher: Model = (request) => {
  const { tools, items } = request.context
  const asked = items.findLast((item) => item.kind === 'user')
  const prompt = asked && 'content' in asked ? textOf(asked.content) : ''
  const search = unusedSearch(request.context)
  const tool = search ?? bestFit(tools, prompt)
  const args = search ? { query: prompt } : {}
  const rule = tool === undefined ? { say: 'No description shares a word with that.' } : { call: [{ tool, args }] }
  return scriptedModel(Script.parse([{ message: '', rules: [rule] }]), countParts)(request)
}

/** A model that is allowed, with secrets removed from all that it returns. */
export async function connectModel(context: RequestContext, choice: ModelChoice, script: Script): Promise<Model> {
  if (choice.provider === 'scripted') return script.length > 0 ? scriptedModel(script, countParts) : wordMatcher
  const model = (await openGate(context)).model(choice)
  return async (request) => context.redactor.redact(await model(request)).value
}

export const selection: ExperimentKind<Selection, GradedDecision> = {
  kind: 'selection',

  async resolve(context, given) {
    const request = parseWith(SelectionRequest, given, 'The trial')
    const { scenario } = request
    const tools = await offeredTools(context, scenario)
    const instructions = [
      ...sentInstructions(instructionsOf(context.pool, scenario), scenario, tools),
      ...request.instructions,
    ]
    const varied = []
    for (const variant of request.variants) varied.push(await variantCatalog(context, request, variant))
    const spec = { ...planSelection(request, ownCatalogs(tools, request), varied, Date.now()), instructions }
    const scenarios = [scenario, ...request.variants.map((variant) => variantScenario(request, variant))]
    return redactorFor(context, scenarios).redact(spec, { shapes: scenario.checks.secrets }).value
  },

  plan(spec) {
    const contextOf = contextsOf({ ...spec, shuffle: false })
    return {
      name: spec.name,
      about: aboutTrial(spec),
      outcome: (attempts) => trialOutcome(spec, attempts),
      shape: { variants: spec.variants.length, cases: spec.cases.length, repeats: spec.samples },
      estimate: (item) => estimateCall(contextOf(item), itemAt(spec.models, itemAt(spec.variants, item.variant).model)),
    }
  },

  async connect(context, spec) {
    const gate = await openGate(context)
    gate.require({ models: spec.models.map(({ choice }) => choice) })
    const models = await Promise.all(
      spec.models.map(async (model) => ({ model, call: await connectModel(context, model.choice, spec.script) })),
    )
    const contextOf = contextsOf(spec)
    return (item, signal, { meter }) => {
      const { model, call } = itemAt(models, itemAt(spec.variants, item.variant).model)
      return askCase({ model, call: meter(model, call), signal }, itemAt(spec.cases, item.case), contextOf(item))
    }
  },

  write: writeSelectionReport,
}
