import { type Content, onlyText, textContent } from '../base/content'
import type { EventOf } from './events'

type Observed = EventOf<'call-observed'>

/** What an observation's event holds of its content: only what the result's event does not. */
export function beyondResult(content: Content, result: Content): Pick<Observed, 'content' | 'around'> {
  if (content === result) return {}
  const [shown = '', returned] = [onlyText(content), onlyText(result)]
  const at = returned ? shown.indexOf(returned) : -1
  return returned && at >= 0 ? { around: [shown.slice(0, at), shown.slice(at + returned.length)] } : { content }
}

/** An observation with its result put back between the texts `around` it. */
export function withResult(observed: Observed, ended: EventOf<'call-ended'> | undefined): Observed {
  const { around, ...rest } = observed
  if (!around || !ended) return observed
  const content = textContent(around[0] + (onlyText(ended.result) ?? '') + around[1])
  return { ...rest, content, ...(ended.clipped && { clipped: true }) }
}
