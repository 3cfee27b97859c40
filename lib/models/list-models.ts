import { z } from 'zod'
import type { ModelError } from '../trace/reply'
import { connectProvider, ProviderFailure, type Endpoint } from './connection'
import { explainError, STOPPED } from './reply/explain-error'
import { PROVIDERS } from './providers'

const TIMEOUT_MS = 20_000

const CANNOT_CHAT =
  /embed|rerank|whisper|transcribe|moderation|dall-e|gpt-image|imagen|realtime|(^|[-/])(tts|audio|sora|veo|babbage|davinci)(-|$)|turbo-instruct/i

const Listed = z.array(z.object({ id: z.string() }))
const Page = z.union([
  z
    .object({ data: Listed.nullable(), has_more: z.boolean().nullish(), last_id: z.string().nullish() })
    .transform(({ data, has_more, last_id }) => ({
      ids: (data ?? []).map(({ id }) => id),
      next: has_more && last_id ? `?after_id=${encodeURIComponent(last_id)}` : '',
    })),
  z
    .object({
      models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() })),
      nextPageToken: z.string().nullish(),
    })
    .transform(({ models, nextPageToken }) => ({
      ids: models
        .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
        .map(({ name }) => name.replace(/^models\//, '')),
      next: nextPageToken ? `?pageToken=${encodeURIComponent(nextPageToken)}` : '',
    })),
  Listed.transform((models) => ({ ids: models.map(({ id }) => id), next: '' })),
])

/** The ids in the provider's own list, sorted, without the models that plainly cannot chat. */
export async function listModels(
  choice: Endpoint,
  key: string | undefined,
  signal: AbortSignal,
): Promise<{ models: string[] } | { error: ModelError }> {
  const { provider, baseUrl } = choice
  const { wire, models } = PROVIDERS[provider]
  if (models) return { models }
  const headers = wire === 'anthropic' ? { 'anthropic-version': '2023-06-01' } : undefined
  const timeout = AbortSignal.timeout(TIMEOUT_MS)
  try {
    const { baseURL, fetch } = connectProvider(choice, key)
    const ids: string[] = []
    // A cursor that was seen before ends the list, as does none.
    const queries = new Set([''])
    for (const query of queries) {
      const response = await fetch(`${baseURL}/models${query}`, { headers, signal: AbortSignal.any([signal, timeout]) })
      const body: unknown = await response.json().catch(() => null)
      const page = Page.safeParse(body).data
      if (!page) throw new ProviderFailure(200, JSON.stringify(body))
      ids.push(...page.ids)
      queries.add(page.next)
    }
    return { models: [...new Set(ids)].filter((id) => !CANNOT_CHAT.test(id)).toSorted() }
  } catch (error) {
    return { error: signal.aborted ? STOPPED : explainError(timeout.reason ?? error, { provider, baseUrl }) }
  }
}
