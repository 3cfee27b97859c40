import { countParts, countTool } from '../../cost/count-tokens'
import { askCase, contextsOf, estimateCall } from '../../experiments/selection/ask-case'
import { planSelection } from '../../experiments/selection/plan-selection'
import {
  itemAt,
  type GradedDecision,
  type Selection,
  SelectionRequest,
  type TriedTool,
} from '../../experiments/selection/selection'
import { writeSelectionReport } from '../../experiments/selection/write-report'
import type { Model } from '../../models/model'
import { providerModel } from '../../models/provider-model'
import { scriptedModel } from '../../models/scripted/scripted-model'
import { bestFit } from '../../models/scripted/best-fit'
import { instructionsOf, sentInstructions } from '../../tools/mcp/instructions'
import { modelUses, serverUse } from '../../tools/outside-uses'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { textOf } from '../../base/content'
import type { ModelChoice } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import { Script } from '../../scenario/script'
import { allowedTools } from '../../scenario/setup'
import { overrideOf } from '../../scenario/tool'
import { keyFor, requireConsent } from '../access'
import type { ExperimentKind } from './experiment-kind'
import { type PreviewedTool, previewSetup } from '../setup/preview-setup'
import { redactorFor, type RequestContext } from '../engine'

/** The tools that a turn would be sent. Servers are only asked for their lists. */
export async function offeredTools(context: RequestContext, scenario: Scenario): Promise<PreviewedTool[]> {
  requireConsent(Object.values(scenario.servers).map(serverUse), context.access)
  const { pending, problems, catalog, allowlist } = await previewSetup(context, scenario)
  if (pending) return offeredTools(context, scenario)
  if (problems[0]) throw new InputError(problems[0])
  return allowedTools({ catalog, allowlist })
}

function catalogsOf(tools: PreviewedTool[], { scenario, original, label }: SelectionRequest): Selection['catalogs'] {
  const firstName = ({ name, source, ...tool }: PreviewedTool) =>
    overrideOf(scenario.overrides, { name, source, ...tool }).name === undefined ||
    tools.some((other) => other.name !== name && [other.name, other.source.name].includes(source.name))
      ? name
      : source.name
  const edited = tools.map((tool): TriedTool => {
    const { original: _, ...sent } = tool
    return { ...sent, firstName: firstName(tool) }
  })
  if (!original || tools.every((tool) => !tool.original && firstName(tool) === tool.name))
    return [{ name: label ?? 'Current', tools: edited }]
  const before = tools.map(({ original: wording, ...tool }) =>
    countTool({ ...tool, ...wording, name: firstName(tool) }),
  )
  return [
    { name: 'Original', tools: before },
    { name: 'Edited', tools: edited },
  ]
}

/** With no script to follow, the scripted model calls the tool whose description shares the most words with the prompt. */
const wordMatcher: Model = (request) => {
  const { tools, items } = request.context
  const asked = items.findLast((item) => item.kind === 'user')
  const tool = bestFit(tools, asked && 'content' in asked ? textOf(asked.content) : '')
  const rule = tool === undefined ? { say: 'No description shares a word with that.' } : { call: [{ tool }] }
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
    const instructions = sentInstructions(instructionsOf(context.pool, scenario), scenario, tools)
    const spec = { ...planSelection(request, catalogsOf(tools, request), Date.now()), instructions }
    return redactorFor(context, [scenario]).redact(spec, { shapes: scenario.checks.secrets }).value
  },

  plan(spec) {
    const contextOf = contextsOf({ ...spec, shuffle: false })
    return {
      name: spec.name,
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
