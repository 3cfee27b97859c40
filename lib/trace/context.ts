import type { ContextItem, Decision, Thread } from './run'
import { modelName, type PricedModel } from '../scenario/model'
import type { Setup } from '../scenario/setup'
import type { CountedTool } from '../scenario/tool'

/** All that one model call is given. */
export interface Context {
  system: Setup['system']
  tools: CountedTool[]
  items: ContextItem[]
  /** Tool use is turned off. */
  closing: boolean
}

/** Signatures hold only for the model, system prompt and tools they were made with. */
export const signedFor = (thread: Thread, { choice }: PricedModel): string =>
  `${modelName(choice)} ${choice.baseUrl} ${thread.epoch}`

/** The context of a model call. The real request and the inspector are both built from this. */
export function contextOf(decision: Decision): Context {
  const items = decision.items
    .slice(0, decision.itemCount)
    .map((item) =>
      item.kind === 'model' && item.signedFor !== decision.signedFor && item.parts.some(({ meta }) => meta)
        ? { ...item, parts: item.parts.map((part) => ({ ...part, meta: undefined })) }
        : item,
    )
  return { system: decision.system, tools: decision.tools, items, closing: decision.started.closing !== undefined }
}
