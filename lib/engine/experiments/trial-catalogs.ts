import { InputError } from '../../base/input-error'
import { countTool } from '../../cost/count-tokens'
import type { SelectionRequest, TriedCatalog, TriedTool } from '../../experiments/selection/selection'
import type { Scenario } from '../../scenario/scenario'
import { allowedTools } from '../../scenario/setup'
import { overrideOf } from '../../scenario/tool'
import { changesOf, type Variant } from '../../scenario/variant'
import { instructionsOf, sentInstructions } from '../../tools/mcp/instructions'
import { mapOverrides, withVariant } from '../../variants/with-variant'
import { ConsentError } from '../access'
import type { RequestContext } from '../engine'
import { connectedPreview } from '../setup/connected-preview'
import type { PreviewedTool } from '../setup/preview-setup'

/** The tools that a turn would be sent. Servers are only asked for their lists. */
export const offeredTools = async (context: RequestContext, scenario: Scenario): Promise<PreviewedTool[]> =>
  allowedTools(await connectedPreview(context, scenario))

/** The scenario's tools as one catalog, or as the original and then the edited one. */
export function ownCatalogs(tools: PreviewedTool[], { scenario, original, label }: SelectionRequest): TriedCatalog[] {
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

const withoutWording = (scenario: Scenario): Scenario => ({
  ...scenario,
  overrides: mapOverrides(scenario.overrides, ({ description: _, parameterDescriptions: __, ...rest }) => rest),
})

/**
 * A variant is laid over the first catalog, so an override does not hide what another build says. Where that catalog is
 * a file, the variant's servers take the place of its tools.
 */
export function variantScenario({ scenario, original }: SelectionRequest, variant: Variant): Scenario {
  const isFileReplaced = variant.servers && Object.keys(scenario.servers).length === 0
  const tools = scenario.tools.filter(({ answer }) => !isFileReplaced || answer.kind !== 'canned')
  return {
    ...withVariant({ ...(original ? withoutWording(scenario) : scenario), tools }, variant),
    model: scenario.model,
  }
}

export async function variantCatalog(
  context: RequestContext,
  request: SelectionRequest,
  variant: Variant,
): Promise<TriedCatalog> {
  const scenario = variantScenario(request, variant)
  const name = variant.name ?? changesOf(variant)
  const tools = await offeredTools(context, scenario).catch((error: unknown) => {
    if (!(error instanceof InputError) || error instanceof ConsentError) throw error
    throw new InputError(`Variant ${name}: ${error.message}`)
  })
  return {
    name,
    tools: tools.map(({ original: _, ...sent }) => sent),
    instructions: sentInstructions(instructionsOf(context.pool, scenario), scenario, tools),
    system: variant.system,
    defer: variant.defer,
  }
}
