import type { Json } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ModelChoice } from '../../scenario/model'
import { requiredAddress } from '../connection'
import { openStream } from '../open-stream'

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
