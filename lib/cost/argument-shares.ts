import { sumOf } from '../base/sum'
import { callId, type ReplyPart } from '../trace/reply'
import type { Framing } from './framing/prompt'
import type { ArgumentShare, LedgerBlock } from './ledger'

interface Reply {
  seq: number
  tokens: number
  parts: readonly ReplyPart[]
}

const lengthOf = (part: ReplyPart): number =>
  'rawArgs' in part ? part.name.length + part.rawArgs.length : 'text' in part ? part.text.length : 0

/**
 * Splits a reply that was billed as `size` tokens. No call is given more than its own text takes, since the reply may
 * also hold reasoning that the trace does not show.
 */
export function argumentShares({ seq, tokens, parts }: Reply, size: number, framing: Framing): ArgumentShare[] {
  const perCharacter = (framing.text * tokens) / (sumOf(parts, lengthOf) || 1)
  const tokensOf = (part: ReplyPart) =>
    part.type === 'reasoning' ? 0 : lengthOf(part) * perCharacter + (part.type === 'call' ? framing.toolPart : 0)
  const whole = Math.max(size, sumOf(parts, tokensOf), 1)
  const shares: ArgumentShare[] = []
  let rest = 1
  for (const [index, part] of parts.entries()) {
    if (part.type !== 'call') continue
    const share = tokensOf(part) / whole
    shares.push({ id: callId(seq, index), tool: part.name, share })
    rest -= share
  }
  shares.push({ id: null, tool: null, share: Math.max(0, rest) })
  return shares
}

/** Of a reply that is sent back. They are kept, because every period of a run's spend asks for them again. */
export const sharesOf = (block: LedgerBlock, framing: Framing): ArgumentShare[] =>
  (block.shares ??= block.item?.kind === 'model' ? argumentShares(block.item, block.size, framing) : [])
