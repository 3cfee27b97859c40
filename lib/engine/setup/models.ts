import { listModels } from '../../models/list-models'
import { providerModel } from '../../models/provider-model'
import { modelUses } from '../../tools/outside-uses'
import { InputError } from '../../base/input-error'
import { textContent } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ModelError } from '../../trace/reply'
import { isStandIn, type ModelChoice } from '../../scenario/model'
import { type Access, keyFor, requireConsent } from '../access'
import type { RequestContext } from '../engine'
import type { Redactor } from '../../redaction/secrets'

/** A local server may have to load the model first. */
const TEST_TIMEOUT_MS = 90_000

function agreedKey(choice: ModelChoice, access: Access): string | undefined {
  if (isStandIn(choice)) throw new InputError('This model has no provider to ask.')
  requireConsent(modelUses(choice), access)
  return keyFor(choice, access)
}

/** Providers quote a bad key back. */
const failure = ({ message }: ModelError, redactor: Redactor) => new InputError(redactor.redact(message).value)

export async function modelsOf(
  { access, redactor }: RequestContext,
  choice: ModelChoice,
  signal: AbortSignal,
): Promise<string[]> {
  const key = agreedKey(choice, access)
  const listed = await listModels(choice, key, signal)
  if ('error' in listed) throw failure(listed.error, redactor)
  return listed.models
}

/** One call of a few tokens, since only a real call shows a wrong id or an empty balance. Resolves to how long it took. */
export async function testConnection(
  { access, redactor }: RequestContext,
  choice: ModelChoice,
): Promise<{ ms: number }> {
  const key = agreedKey(choice, access)
  const items: Context['items'] = [{ kind: 'user', seq: 0, tokens: 0, content: textContent('Say OK.') }]
  const context = { system: { text: '', tokens: 0 }, tools: [], items, closing: false }
  const signal = AbortSignal.timeout(TEST_TIMEOUT_MS)
  const start = Date.now()
  const result = await providerModel(choice, key)({ context, maxOutputTokens: 16, signal, onDelta: () => {} })
  if (signal.aborted) throw new InputError(`The model gave no reply within ${TEST_TIMEOUT_MS / 1000} s.`)
  if ('error' in result) throw failure(result.error, redactor)
  return { ms: Date.now() - start }
}
