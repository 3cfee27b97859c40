import type * as Ranks from 'gpt-tokenizer/bpeRanks/o200k_base'
import type * as Encoding from 'gpt-tokenizer/encoding/o200k_base'
import type * as Patterns from 'gpt-tokenizer/encodingParams/constants'

/** `require` is the one synchronous lazy import that every bundler follows, and loading takes a tenth of a second. */
export function loadLibrary() {
  const ranks: typeof Ranks = require('gpt-tokenizer/bpeRanks/o200k_base')
  const patterns: typeof Patterns = require('gpt-tokenizer/encodingParams/constants')
  return {
    tokens: ranks.default,
    split: patterns.O200K_TOKEN_SPLIT_REGEX,
    count: (text: string): number => {
      const encoding: typeof Encoding = require('gpt-tokenizer/encoding/o200k_base')
      return encoding.countTokens(text, { disallowedSpecial: new Set() })
    },
  }
}
