import type { JsonObject } from '../../base/content'
import { objectOf, stringOf } from '../../import/json'
import type { Wire } from '../send'
import { without } from '../wires/wire-format'
import { mapParts, partsIn } from './calls'

/* Newer Claude models refuse signed thinking once anything before it has changed. */

const isThinking = ({ type }: JsonObject) => type === 'thinking' || type === 'redacted_thinking'

export const hasThinking = (items: JsonObject[]): boolean =>
  partsIn(items, (part) => isThinking(part) && (part.signature || part.data)).length > 0

/** Those models take no budget for thinking. The ones that do, need their thinking back and do not bind it. */
export const bindsThinking = (wire: Wire, { model, thinking }: JsonObject): boolean =>
  (wire === 'anthropic' || (wire === 'chat' && /claude/i.test(stringOf(model)))) && !objectOf(thinking).budget_tokens

/** Gateways carry Claude's thinking beside a chat message. A message with nothing else in it goes too. */
export const withoutThinking = (items: JsonObject[]): JsonObject[] =>
  mapParts(items, (part) =>
    isThinking(part)
      ? []
      : part.reasoning_details || part.thinking_blocks
        ? without(part, 'reasoning_details', 'thinking_blocks')
        : part,
  ).filter(({ content, tool_calls }) => tool_calls || !Array.isArray(content) || content.length > 0)
