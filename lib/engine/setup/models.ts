import { InputError } from '../../base/input-error'
import { textContent } from '../../base/content'
import type { Context } from '../../trace/context'
import type { ModelError } from '../../trace/reply'
import { isStandIn, type ModelChoice } from '../../scenario/model'
import type { RequestContext } from '../engine'
import type { Gate } from '../gate/gate'
import { openGate } from '../gate/open-gate'
import type { Redactor } from '../../redaction/secrets'

/** A local server may have to load the model first. */
const TEST_TIMEOUT_MS = 90_000

function gateFor(context: RequestContext, choice: ModelChoice): Promise<Gate> {
  if (isStandIn(choice)) throw new InputError('This model has no provider to ask.')
  return openGate(context)
}

/** Providers quote a bad key back. */
const failure = ({ message }: ModelError, redactor: Redactor) => new InputError(redactor.redact(message).value)

export async function modelsOf(context: RequestContext, choice: ModelChoice, signal: AbortSignal): Promise<string[]> {
  const listed = await (await gateFor(context, choice)).listModels(choice, signal)
  if ('error' in listed) throw failure(listed.error, context.redactor)
  return listed.models
}

/** One call of a few tokens, since only a real call shows a wrong id or an empty balance. Resolves to how long it took. */
export async function testConnection(asking: RequestContext, choice: ModelChoice): Promise<{ ms: number }> {
  const model = (await gateFor(asking, choice)).model(choice)
  const items: Context['items'] = [{ kind: 'user', seq: 0, tokens: 0, content: textContent('Say OK.') }]
  const context = { system: { text: '', tokens: 0 }, tools: [], items, closing: false }
  const signal = AbortSignal.timeout(TEST_TIMEOUT_MS)
  const start = Date.now()
  const result = await model({ context, maxOutputTokens: 16, signal, onDelta: () => {} })
  if (signal.aborted) throw new InputError(`The model gave no reply within ${TEST_TIMEOUT_MS / 1000} s.`)
  if ('error' in result) throw failure(result.error, asking.redactor)
  return { ms: Date.now() - start }
}
