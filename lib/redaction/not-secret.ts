/** Where code and configuration keep a secret, as in `process.env.NAME` and `os.environ/NAME`. */
const HOLDER =
  /^(?:process\.env|import\.meta\.env|os\.environ|(?:Bun|Deno)\.env|env|self|this|settings|config|secrets|var)[./][A-Za-z_][\w.]*$/
const IDENTIFIERS = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$/
const NAMES_A_SECRET = /(?:key|token|secret|password|credentials?)(?:_?v\d)?$/i
const LONGEST_NAME = 120
const ASSIGNMENT = /[:=>][ \t]{0,16}["'`]?$/
const LOGIN = /:\/\/[^\s/]*:$/

/** Generated text changes between letters, digits and cases about every second character. */
const isWordy = (value: string): boolean => (value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []).length <= value.length * 0.4

/** A variable or a call that stands for a secret. A password that a person chose is words too, so the syntax decides. */
function isCode(before: string, value: string, next: string): boolean {
  if (value.length > LONGEST_NAME || !ASSIGNMENT.test(before) || LOGIN.test(before) || !isWordy(value)) return false
  if (HOLDER.test(value)) return true
  if (/["'`]$/.test(before) || !IDENTIFIERS.test(value)) return false
  if (next === '(' || next === '[') return /[._]|^[a-z]+\d*[A-Z]/.test(value)
  // In code, a digit follows a letter, as in `oauth2` and `s3`, and a name has one style of case.
  const name = value.slice(value.lastIndexOf('.') + 1)
  const isStyled = /^(?:[a-z\d]+(?:_[a-z\d]+)+|[A-Z\d]+(?:_[A-Z\d]+)+|[A-Za-z][a-z\d]+(?:[A-Z][a-z\d]+)+)$/.test(name)
  if (!isStyled || !NAMES_A_SECRET.test(name) || /_\d/.test(value)) return false
  return name !== value || (next !== '' && ',)'.includes(next) && /[a-z]\d/.test(value))
}

const ASSIGNED = String.raw`\\{0,3}["']?[ \t]{0,16}[:=>][ \t]{0,16}\\{0,3}["']?$`
const PAGING =
  'paging|skip|scroll|start(?:ing)?|after|before|prev(?:ious)?|offset|resumption|forward|backward|sequence|change|next_?(?:delta|link)'
/** Paging tokens and ids, by the names that APIs give them. None counts in capitals, where `RESTART_TOKEN` is a secret. */
const PUBLIC_NAMES = [
  new RegExp(`(?:^|[^A-Za-z])(?:${PAGING}|idempotency)[_-]?[tT]oken${ASSIGNED}`),
  new RegExp(
    `(?:(?:Paging|Skip|Start(?:ing)?|Prev(?:ious)?|Forward|Backward|Sequence|Change|Idempotency|[cC]lientRequest|[pP]ublicKey)Token|[$]deltatoken)${ASSIGNED}`,
  ),
  new RegExp(`(?:[cC]ursor|[nN]ext_?(?:[pP]age_?)?[tT]oken|[cC]ontinuation_?[tT]oken)${ASSIGNED}`),
]

/** A name, and the form that makes its value public. */
const PUBLIC_IDS: [name: RegExp, value: RegExp][] = [
  // The publishable keys of Stripe, Mapbox and PostHog.
  [/^/, /^(?:pk_(?:live|test)_|pk\.eyJ|phc_)/],
  [/\bpk\.$/, /^eyJ/],
  // A contract's address, a signing key's fingerprint, and AWS's idempotency token.
  [new RegExp(`\\b(?:(?:base|quote|from|to|buy|sell)_?)?token${ASSIGNED}`, 'i'), /^0x[\da-fA-F]{40}$/],
  [new RegExp(`GPG_KEY${ASSIGNED}`), /^[\dA-F]{40}$/],
  [new RegExp(`[cC]lientToken${ASSIGNED}`), /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/],
  // The name of a file, or of a secret in Google's Secret Manager.
  [/^/, /^[\w./~-]*\/[\w.-]+\.(?:pem|key|json|txt|csv|pdf|png|jpe?g|zip|gz|parquet)$|^projects\/[\w-]+\/secrets\//],
]

/**
 * Whether a value that only its place or its randomness made suspect is honest text. `before` is the text that leads up
 * to it, and `next` the one character after it.
 */
export const isNotSecret = (before: string, value: string, next: string): boolean =>
  isCode(before, value, next) ||
  PUBLIC_NAMES.some((name) => name.test(before)) ||
  PUBLIC_IDS.some(([name, form]) => name.test(before) && form.test(value.slice(0, 300)))
