import { formatCount } from '@/lib/base/format'
import { DEFAULT_TOKENS, type Policy } from '@/lib/policies/policy'

const TRIM = `The trim at ${formatCount(DEFAULT_TOKENS)} tokens stays.`

/** `start` is what choosing the kind gives. */
export const POLICY_WORDS: Record<Policy['kind'], { label: string; does: string; start: string }> = {
  full: { label: 'Full: all of it', does: 'The model is shown the whole result, however long.', start: 'full' },
  compact: {
    label: 'Compact: lossless',
    does: 'JSON keeps every value, without its spaces and escaping, and with like objects as a table. Nothing is cut.',
    start: 'compact',
  },
  head: {
    label: 'Head: the start',
    does: 'The model is shown the start, and told what is missing.',
    start: 'head:1000',
  },
  window: {
    label: 'Window: one page',
    does: 'An added tool, read_result, lets the model search the stored result or fetch its other pages.',
    start: 'window:1000',
  },
  pick: { label: 'Pick: chosen fields', does: `A result that is not JSON passes unpicked. ${TRIM}`, start: 'pick:@' },
  mask: {
    label: 'Mask: a stub later',
    does: `Each new stub breaks a prompt cache from that point on. ${TRIM}`,
    start: 'mask:2',
  },
}
