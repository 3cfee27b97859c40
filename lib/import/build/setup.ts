import { countTool } from '../../cost/count-tokens'
import { lineOf } from '../../cost/framing/family'
import { priceOf } from '../../cost/price-of'
import type { Json } from '../../trace/content'
import type { ModelChoice, PricedModel } from '../../trace/setup/model'
import { type CountedTool, DEFAULT_TERMS } from '../../trace/setup/tool'
import { schemaOf, toolsIn } from '../../trace/tool-json'
import { decoded, listOf, objectOf, stringOf } from '../json'

/** Names the price list for Bedrock's model ids. Nothing is sent there. */
const BEDROCK = {
  id: /^(?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral)\./,
  baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com',
}

/** A model from the name that a trace gives it, which is empty where it gives none. */
export function modelOf(name: string, speaksResponses: boolean, date: number): PricedModel {
  const id = name.replace(
    /^(?:openrouter\/)?(?:models|openai|anthropic|google|gemini|vertex_ai|azure|bedrock|mistral)[/:]/,
    '',
  )
  if (BEDROCK.id.test(id)) {
    const choice: ModelChoice = { provider: 'compatible', id }
    const priceAs = (listed: string) => priceOf({ ...choice, id: listed, baseUrl: BEDROCK.baseUrl }, date)
    // The list has some ids with their version, and some without.
    return { choice, price: priceAs(id) ?? priceAs(id.replace(/-v\d+:\d+$/, '')) }
  }
  const { vendor } = lineOf({ provider: 'compatible', id })
  const provider = vendor === 'openai' && !speaksResponses ? 'openai-chat' : (vendor ?? 'compatible')
  return { choice: { provider, id }, price: id ? priceOf({ provider, id }, date) : null }
}

/** The tools in any provider's JSON, where telemetry may have encoded each tool or schema as text. */
export function catalogOf(tools: Json): CountedTool[] {
  const listed = listOf(decoded(tools)).map(
    (tool) => decoded(objectOf(objectOf(tool).tool).json_schema ?? tool) ?? null,
  )
  return toolsIn(listed).flatMap((given) => {
    const tool = objectOf(given)
    const name = stringOf(tool.name)
    const sent = { name, description: stringOf(tool.description), parameters: objectOf(decoded(schemaOf(tool))) }
    return name ? countTool({ ...sent, ...DEFAULT_TERMS, source: { kind: 'trace' as const, name } }) : []
  })
}
