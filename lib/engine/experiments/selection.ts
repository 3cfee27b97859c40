import { countParts } from '../../cost/count-tokens'
import { askCase, contextsOf, estimateCall } from '../../experiments/selection/ask-case'
import { planSelection } from '../../experiments/selection/plan-selection'
import { itemAt, type GradedDecision, type Selection, SelectionRequest } from '../../experiments/selection/selection'
import { writeSelectionReport } from '../../experiments/selection/write-report'
import type { Model } from '../../models/model'
import { providerModel } from '../../models/provider-model'
import { scriptedModel } from '../../models/scripted/scripted-model'
import { bestFit } from '../../models/scripted/best-fit'
import { instructionsOf, sentInstructions } from '../../tools/mcp/instructions'
import { modelUses } from '../../tools/outside-uses'
import { parseWith } from '../../base/parse-with'
import { textOf } from '../../base/content'
import type { ModelChoice } from '../../scenario/model'
import { Script } from '../../scenario/script'
import { keyFor, requireConsent } from '../access'
import type { ExperimentKind } from './experiment-kind'
import { redactorFor, type RequestContext } from '../engine'
import { offeredTools, ownCatalogs, variantCatalog, variantScenario } from './trial-catalogs'
import { aboutTrial, trialOutcome } from './trial-listing'
import { unusedSearch } from '../../models/scripted/search-first'

export { offeredTools }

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

/** A model whose address the person has agreed to, with secrets removed from all that it returns. */
export function connectModel({ access, redactor }: RequestContext, choice: ModelChoice, script: Script): Model {
  requireConsent(modelUses(choice), access)
  if (choice.provider === 'scripted') return script.length > 0 ? scriptedModel(script, countParts) : wordMatcher
  const model = providerModel(choice, keyFor(choice, access))
  return async (request) => redactor.redact(await model(request)).value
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
    requireConsent([...new Set(spec.models.flatMap(({ choice }) => modelUses(choice)))], context.access)
    const models = spec.models.map((model) => ({
      model,
      call: connectModel(context, model.choice, spec.script),
    }))
    const contextOf = contextsOf(spec)
    return (item, signal, { meter }) => {
      const { model, call } = itemAt(models, itemAt(spec.variants, item.variant).model)
      return askCase({ model, call: meter(model, call), signal }, itemAt(spec.cases, item.case), contextOf(item))
    }
  },

  write: writeSelectionReport,
}
