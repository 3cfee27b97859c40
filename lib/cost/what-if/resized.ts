import { limitOf, type Policy, STUB, STUB_TOKENS } from '../../policies/policy'
import { textOf } from '../../base/content'
import type { Call, ContextItem } from '../../trace/run'
import type { CountedTool } from '../../scenario/tool'

/** Under a window, `tokens` are those of the first of `pages`. */
export interface Size {
  tokens: number
  pages?: number
}

/** What an observation policy would have made of a run's observations. */
export interface Resized {
  /** One for each observation that it covers, with its size as it was and as it would have been. */
  sizes: (Size & { seq: number; was: number })[]
  /** Each of those is sent whole in this many iterations, and as a stub after that. */
  maskAfter?: number
  /** The tool that a window adds to the catalog. */
  added?: CountedTool
}

export const isStub = (item: ContextItem | undefined): boolean =>
  item?.kind === 'observation' && item.tokens === STUB_TOKENS && textOf(item.content) === STUB

function heldTo(policy: Policy, was: number): Size {
  const tokens = Math.min(was, limitOf(policy))
  return policy.kind === 'window' && tokens < was ? { tokens, pages: Math.ceil(was / tokens) } : { tokens }
}

/** Without `sizeOf`, each is only held to the policy's limit, which needs neither its text nor a tokenizer. */
export function resizedBy(
  calls: Iterable<Call>,
  policy: Policy,
  tool?: string,
  sizeOf?: (call: Call) => Size | undefined,
): Resized {
  const sizes = [...calls].flatMap((call) => {
    if (!call.observed || (tool !== undefined && call.request.name !== tool)) return []
    const { seq, tokens: was } = call.observed
    return { seq, was, ...(sizeOf ? (sizeOf(call) ?? { tokens: was }) : heldTo(policy, was)) }
  })
  return { sizes, maskAfter: policy.kind === 'mask' ? policy.iterations : undefined }
}
