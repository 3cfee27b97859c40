import { countTool } from '../../cost/count-tokens'
import { modelLineOf } from '../../cost/framing/family'
import { priceOf } from '../../cost/prices/price-of'
import { isBedrockId, bareModelId } from '../../cost/prices/model-id'
import type { Json } from '../../base/content'
import type { ModelChoice, PricedModel } from '../../scenario/model'
import type { CountedTool } from '../../scenario/tool'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import { schemaOf, toolsIn } from '../../scenario/tool-json'
import { decoded, asList, objectOf, stringOf } from '../json'

function choiceOf(name: string, speaksResponses: boolean): ModelChoice {
  if (name === 'scripted') return { provider: 'scripted', id: '' }
  const given = bareModelId(name)
  if (given.startsWith('openrouter/')) return { provider: 'openrouter', id: given.slice('openrouter/'.length) }
  const id = bareModelId(given.replace(/^(?:openai|anthropic|google|gemini|vertex_ai|azure|bedrock|mistral)[/:]/, ''))
  const { vendor } = modelLineOf({ provider: 'compatible', id })
  // Under the provider `compatible`, the price lookup takes the vendor from the model's id.
  if (isBedrockId(id)) return { provider: 'compatible', id }
  if (id.includes('/') || (!vendor && /^(vertex_ai|azure)\//.test(given))) return { provider: 'compatible', id: given }
  return { provider: vendor === 'openai' && !speaksResponses ? 'openai-chat' : (vendor ?? 'compatible'), id }
}

/** A model from the name that a trace gives it, which is empty where it gives none. */
export function importedModelOf(name: string, speaksResponses: boolean, date: number): PricedModel {
  const choice = choiceOf(name, speaksResponses)
  return { choice, price: priceOf(choice, date) }
}

/** The tools in any provider's JSON, where telemetry may have encoded each tool or schema as text. */
export function importedCatalogOf(tools: Json): CountedTool[] {
  const listed = asList(decoded(tools)).map(
    (tool) => decoded(objectOf(objectOf(tool).tool).json_schema ?? tool) ?? null,
  )
  return toolsIn(listed).flatMap((given) => {
    const tool = objectOf(given)
    const name = stringOf(tool.name)
    const sent = { name, description: stringOf(tool.description), parameters: objectOf(decoded(schemaOf(tool))) }
    return name ? countTool({ ...sent, ...DEFAULT_TERMS, source: { kind: 'trace' as const, name } }) : []
  })
}
