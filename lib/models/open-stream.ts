import type { LanguageModelV4StreamPart } from '@ai-sdk/provider'
import { formatCount } from '../base/format'
import { InputError } from '../base/input-error'
import type { Context } from '../trace/context'
import { dataStoresOf, type ModelChoice, namedHostedTools } from '../scenario/model'
import type { Adapter, ProviderConnection } from './adapters/adapter'
import { lowestEffort } from './request/lowest-effort'
import { promptOf } from './request/prompt-of'
import { MOST_OPENAI_TOOLS, PROVIDERS, wireOf } from './providers'
import { sentTools } from './request/sent-tools'
import type { Json } from '../base/content'
import { requiredAddress } from './connection'

export async function loadAdapter(choice: ModelChoice): Promise<Adapter> {
  const { provider, id } = choice
  const wire = wireOf(choice)
  if (wire === 'anthropic') return (await import('./adapters/anthropic')).anthropic
  if (wire === 'gemini') return (await import('./adapters/gemini')).gemini
  if (wire === 'responses') return (await import('./adapters/openai')).responses
  // OpenAI's package knows which settings each of its models refuses, and an Azure deployment is often named after one.
  if (provider === 'openai-chat' || (provider === 'azure' && /^(gpt-\d|o\d)/.test(id)))
    return (await import('./adapters/openai')).chat
  return (await import('./adapters/compatible')).compatible
}

function checkRequest(choice: ModelChoice, { tools }: Context): void {
  const { label, local, hostedTools } = PROVIDERS[choice.provider]
  if (!choice.id.trim() && !local && choice.provider !== 'compatible')
    throw new InputError(`No ${label} model is chosen. Pick one, or name it as ${choice.provider}:MODEL.`)
  const missing = namedHostedTools(choice).find((tool) => !hostedTools?.includes(tool))
  if (missing) throw new InputError(`${label} has no provider-run tool "${missing}". Take it out of hostedTools.`)
  if (choice.provider !== 'vertex' && dataStoresOf(choice).length > 0)
    throw new InputError(`${label} cannot search a data store. Pick a Vertex AI model, or take the data store out.`)
  const isOpenAiChat = choice.provider === 'openai-chat' || (choice.provider === 'azure' && wireOf(choice) === 'chat')
  if (isOpenAiChat && tools.length > MOST_OPENAI_TOOLS)
    throw new InputError(
      `${label} takes at most ${MOST_OPENAI_TOOLS} tools, and ${formatCount(tools.length)} are allowed. Shorten the allowlist.`,
    )
}

/** Builds the request and sends it through `connection.fetch`. */
export async function openStream(
  choice: ModelChoice,
  connection: ProviderConnection,
  request: { context: Context; maxOutputTokens?: number; isLimitFirm?: boolean; signal?: AbortSignal },
): Promise<ReadableStream<LanguageModelV4StreamPart>> {
  const { context } = request
  checkRequest(choice, context)
  const tools = sentTools(context.tools, choice)
  const adapter = await loadAdapter(choice)
  const { model, options } = adapter({
    choice,
    connection,
    budget: { tokens: request.maxOutputTokens, isFirm: request.isLimitFirm },
    options: {
      prompt: promptOf(context, choice, tools),
      // The tools stay in a closing call: history, caches and signatures depend on them.
      tools: tools.tools,
      toolChoice: context.closing ? { type: 'none' } : undefined,
      temperature: choice.temperature,
      reasoning: choice.reasoning === 'none' ? await lowestEffort(choice) : choice.reasoning,
      includeRawChunks: true,
      abortSignal: request.signal,
    },
  })
  return (await model.doStream(options)).stream
}

/** The request of a model call, built by the code that sends it and caught before it leaves. Rejects if none can be built. */
export function rawRequest(
  choice: ModelChoice,
  context: Context,
  maxOutputTokens?: number,
): Promise<{ url: string; body: Json }> {
  return new Promise((resolve, reject) => {
    const capture: typeof fetch = async (url, init) => {
      resolve({ url: url instanceof Request ? url.url : String(url), body: await new Response(init?.body).json() })
      throw new Error('This request is only shown.')
    }
    const connection = { apiKey: '', baseURL: requiredAddress(choice), fetch: capture }
    openStream(choice, connection, { context, maxOutputTokens }).catch(reject)
  })
}
