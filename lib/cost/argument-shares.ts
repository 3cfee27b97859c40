import { sumOf } from '../base/sum'
import { callId, type ReplyPart } from '../trace/reply'
import type { Framing } from './framing/prompt'

interface Reply {
  seq: number
  tokens: number
  parts: readonly ReplyPart[]
}

const lengthOf = (part: ReplyPart): number =>
  'rawArgs' in part ? part.name.length + part.rawArgs.length : 'text' in part ? part.text.length : 0

/**
 * The share that each tool call has of a reply that was billed as `size` tokens, by the call's id. Null has the rest. No
 * call is given more than its own text takes, since the reply may also hold reasoning that the trace does not show.
 */
export function argumentShares(
  { seq, tokens, parts }: Reply,
  size: number,
  framing: Framing,
): [string | null, number][] {
  const perCharacter = (framing.text * tokens) / (sumOf(parts, lengthOf) || 1)
  const tokensOf = (part: ReplyPart) =>
    part.type === 'reasoning' ? 0 : lengthOf(part) * perCharacter + (part.type === 'call' ? framing.toolPart : 0)
  const whole = Math.max(size, sumOf(parts, tokensOf), 1)
  const shares: [string | null, number][] = []
  let rest = 1
  for (const [index, part] of parts.entries()) {
    if (part.type !== 'call') continue
    const share = tokensOf(part) / whole
    shares.push([callId(seq, index), share])
    rest -= share
  }
  shares.push([null, Math.max(0, rest)])
  return shares
}
