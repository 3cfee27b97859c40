import type { Exchange } from '../assembler/span-record'
import type { Reply } from '../conversation'
import { mergedUsage } from './usage'

function mergeReplies(inner: Reply, outer: Reply): Reply {
  const known = Object.fromEntries(Object.entries(inner).filter(([, value]) => value != null))
  const { parts, unrecorded } = inner.unrecorded ? outer : inner
  return { ...outer, ...known, parts, unrecorded, error: inner.error, usage: mergedUsage([inner.usage, outer.usage]) }
}

/** One call is often recorded by several spans. The inner one takes precedence, and the outer one fills its gaps. */
export function mergeExchanges(inner: Exchange, outer: Exchange): Exchange {
  const sent = inner.context && (!inner.partial || !outer.context || outer.partial) ? inner : outer
  const hasSystem = sent.context?.[0]?.role === 'system'
  return {
    setup: {
      system:
        hasSystem || (inner.partial && sent.context) ? sent.setup.system : (inner.setup.system ?? outer.setup.system),
      tools: inner.setup.tools ?? outer.setup.tools,
    },
    context: sent.context,
    partial: sent.partial,
    continues: inner.continues ?? outer.continues,
    reply: mergeReplies(inner.reply, outer.reply),
  }
}
