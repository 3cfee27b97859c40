import { at, parseJson, textAt } from '../../base/json-path'
import type { ModelChoice, Price } from '../../scenario/model'
import type { ReplyPart, Usage } from '../../trace/reply'
import { tidy } from './cost-of'

interface Served {
  usage: Usage | null
  parts: ReplyPart[]
}

type Hosted = Extract<ReplyPart, { type: 'hosted' }>

const WEB_SEARCH = /^(web_search|(server:)?google_search)/i
/** Provider-run tools whose fees go by what a reply does not show, such as a container's hours. */
const UNLISTED_TOOL = /^(code_interpreter|image_generation|file_search|document_search)$/

const hostedIn = ({ parts }: Served, name: RegExp): Hosted[] =>
  parts.filter((part) => part.type === 'hosted').filter((part) => !part.isError && name.test(part.name))

function isSearch({ id, rawArgs, result }: Hosted): boolean {
  // Anthropic may pause before a search, and counts it in the reply that goes on.
  if (id.startsWith('srvtoolu') && result === null) return false
  // OpenAI's tool also opens pages and looks in them, which is free.
  const action = textAt(result, 'action', 'type') ?? textAt(parseJson(rawArgs), 'type') ?? 'search'
  return action === 'search'
}

/** The searches that are paid for: the provider's own count, or else those that the reply shows. */
function searchesIn(served: Served, { id }: ModelChoice): number {
  if (served.usage?.webSearches) return served.usage.webSearches
  // OpenAI's search models search before each reply.
  if (/-search-(preview|api)/.test(id)) return served.usage ? 1 : 0
  const searches = hostedIn(served, WEB_SEARCH).filter(isSearch)
  if (searches.length === 0 || !id.includes('gemini')) return searches.length
  // Gemini bills each distinct query, and before version 3 the prompt.
  const queries = searches.flatMap(({ rawArgs }) => at(parseJson(rawArgs), 'queries')).filter(Boolean)
  return /gemini-[12]/.test(id) || queries.length === 0 ? 1 : new Set(queries).size
}

export const isPaid = ({ source, input, output }: Price): boolean => source !== 'example' && input + output > 0

/** US dollars for a call's web searches. Null if it made some and their price is unknown. */
export function searchFeeOf(served: Served, choice: ModelChoice, price: Price): number | null {
  const searches = searchesIn(served, choice)
  if (searches === 0 || (price.webSearch === undefined && !isPaid(price))) return 0
  return price.webSearch === undefined ? null : tidy((searches * price.webSearch) / 1000)
}

/** Whether a call used audio or a provider-run tool, other than web search, that costs more than `price` tells. */
export function usedUnpriced(served: Served, { id }: ModelChoice, price: Price): boolean {
  const { inputAudioTokens, outputAudioTokens } = served.usage ?? {}
  // A Gemini with no rate for audio takes it at the rate of text.
  const lacksInput = inputAudioTokens && price.inputAudio === undefined && !id.includes('gemini')
  const lacksOutput = outputAudioTokens && price.outputAudio === undefined
  return isPaid(price) && Boolean(lacksInput || lacksOutput || hostedIn(served, UNLISTED_TOOL).length)
}
