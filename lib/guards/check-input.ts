import { formatCount, plural } from '../base/format'
import type { Check } from '../trace/check'
import { type Content, textOf } from '../base/content'
import type { Scenario } from '../scenario/scenario'
import { injectionInMessage } from './find-injection'

function checkSize(tokens: number, { checks, maxInputTokens }: Scenario): Check {
  const name = 'inputSize'
  if (!checks.inputSize) return { name, status: 'off' }
  if (tokens <= maxInputTokens) return { name, status: 'passed' }
  const detail = `The message has about ${plural(tokens, 'token')}, and the limit is ${formatCount(maxInputTokens)}.`
  return { name, status: 'failed', detail }
}

function checkInjection(content: Content, { checks }: Scenario, size: Check): Check {
  const name = 'injection'
  if (!checks.injection) return { name, status: 'off' }
  if (size.status === 'failed') return { name, status: 'skipped' }
  const reason = injectionInMessage(textOf(content))
  return reason
    ? { name, status: 'failed', detail: `The message looks like an injection: it ${reason}.` }
    : { name, status: 'passed' }
}

/** The input guard. */
export function checkInput(message: { content: Content; tokens: number }, scenario: Scenario): Check[] {
  const size = checkSize(message.tokens, scenario)
  return [size, checkInjection(message.content, scenario, size)]
}
