import { isNotSecret } from './not-secret'

export interface Secret {
  kind: string
  start: number
  end: number
}

/**
 * A shape is a run of printable ASCII with no spaces, and is recognised by that run and at most this many characters
 * before it. The stream guard depends on both.
 */
export const SHAPE_CONTEXT = 300

const NAME_CONTEXT = 60

/** The start of a word, which may follow an escape such as `\n`, `\u0022`, `%20` or a terminal colour. */
const EDGE = String.raw`(?:^|[^A-Za-z0-9]|\\[nrtbf]|\\u[0-9a-fA-F]{4}|%[0-9a-fA-F]{2}|\[[0-9;]{0,12}m)`

/** Written `{n}` and `*`, because V8 runs out of stack on megabytes of `{n,}`. */
const atLeast = (count: number, characters = String.raw`\w-`) => `[${characters}]{${count}}[${characters}]*`
const ALNUM = 'A-Za-z0-9'

/** Mixed the way generated text is, unlike a word, a path or a name in code. */
function looksRandom(value: string): boolean {
  const sample = value.slice(0, 100)
  const pieces = sample.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []
  const wordy = pieces.filter((piece) => /^[A-Za-z][a-z]{3,}$|^[A-Z]{5,}$/.test(piece)).join('').length
  const mixed = /\d/.test(sample) ? pieces.length >= 4 : pieces.length >= sample.length / 3 && !/[._-]/.test(sample)
  return mixed && wordy < sample.length * 0.6 && new Set(sample).size >= 8
}

/** A person's password need not look random. A digit tells it from a placeholder or a name in code. */
const looksChosen = (password: string): boolean => /\d/.test(password) && /[a-z]/i.test(password)

interface Shape {
  kind: string
  /** The secret is the end of the match: its group, or all of it. */
  pattern: RegExp
  accept?: (secret: string) => boolean
  /** Every match begins with one of these. */
  prefixes?: string[]
  /** Every match holds one of these names, in any case, before a `:`, `=` or `>`. */
  names?: string
}

/** `prefix` has no `|` inside a group. The edge is tested after it, so that the search can skip ahead to it. */
const prefixed = (kind: string, prefix: string, rest: string, accept?: Shape['accept']): Shape => ({
  kind,
  prefixes: prefix.split('|'),
  pattern: new RegExp(`(?:${prefix})(?<=${EDGE}(?:${prefix}))${rest}`, 'g'),
  accept: (secret) => !/[-_]your[-_]/i.test(secret.slice(0, 40)) && (accept?.(secret) ?? true),
})

const SECRET_NAME = String.raw`(?:(?:api|secret|access|private|account|auth)[_-]?key|secret|passw(?:or)?d|token(?<!(?:page|next|continuation|cursor|sync|pagination|resume)[_-]?token))`
/** Names that are secrets' only as environment variables: in code and JSON, a `key` is mostly a way to find something. */
const SECRET_VARIABLE = String.raw`_(?:KEY(?<!(?:PUBLIC|PUBLISHABLE|SITE|CACHE|STORAGE|PRIMARY|FOREIGN|PARTITION|SORT|IDEMPOTENCY)_KEY)|KEY_BASE|PASS|PWD|PAT)`
const ASSIGNS = String.raw`[ \t]{0,16}(?::=|=>|[:=])[ \t]{0,16}`
const VALUE = String.raw`[\w+/~.-]{16}[\w+/~.-]*={0,2}`
const PASSWORD_NAME = 'passw(?:or)?d'
const CHOSEN = String.raw`[\w!@#^&*+][\w!@#$%^&*+/=?~.-]{7,127}`
const QUOTE = String.raw`(?:\\{0,3}["'\x60])?`
const ASSIGNED = 'secret value'

/** Of xAI, Perplexity, Tavily, Replicate, NVIDIA, Notion, Linear, DigitalOcean, Shopify and Supabase. */
const OTHER_PREFIXES = 'xai-|pplx-|tvly-dev-|tvly-prod-|tvly-|r8_|nvapi-|ntn_|lin_api_|do[opr]_v1_|shpat_|shpss_|sbp_'

/** Where two shapes match the same text, the first names it. */
const SHAPES: Shape[] = [
  prefixed('Anthropic key', 'sk-ant-', atLeast(20)),
  prefixed('OpenRouter key', 'sk-or-', atLeast(20)),
  prefixed('OpenAI key', 'sk-', atLeast(20), (key) => /^sk-(?:proj|svcacct|admin)-|[A-Za-z0-9]{16}/.test(key)),
  prefixed('Google key', String.raw`AIza|GOCSPX-|ya29\.`, atLeast(28)),
  prefixed('Groq key', 'gsk_', atLeast(20, ALNUM)),
  prefixed('GitHub token', 'gh[pousr]_|github_pat_', atLeast(30, String.raw`\w`)),
  prefixed('AWS key', 'AKIA|ASIA', '[A-Z0-9]{16}(?![A-Za-z0-9+/])'),
  prefixed('Slack token', 'xox[abeprs]-|xapp-', String.raw`\d${atLeast(15)}`),
  prefixed('Slack webhook', String.raw`hooks\.slack\.com/services/`, `T${atLeast(30, `${ALNUM}/`)}`),
  prefixed('Stripe key', '[sr]k_live_|[sr]k_test_|whsec_', atLeast(16, ALNUM)),
  prefixed('Hugging Face token', 'hf_', atLeast(30, ALNUM)),
  prefixed('Turnscope token', 'tst_', atLeast(48, '0-9a-f')),
  prefixed('Turnscope link', 'tsl_', atLeast(48, '0-9a-f')),
  prefixed('Turnscope session', 'tss_', atLeast(48, '0-9a-f')),
  prefixed('npm token', 'npm_', atLeast(36, ALNUM)),
  prefixed('GitLab token', 'glpat-', atLeast(20)),
  prefixed('SendGrid key', String.raw`SG\.`, String.raw`[\w-]{22}\.${atLeast(40)}`),
  prefixed('PyPI token', 'pypi-AgE', atLeast(40)),
  prefixed('API key', OTHER_PREFIXES, atLeast(30, ALNUM), (key) => looksRandom(key.slice(-30))),
  prefixed('JWT', 'eyJ', String.raw`[\w-]*(?:\.[\w-]+){0,4}`, (token) => /\.[\w-]{8}[\w-]*\.[\w-]/.test(token)),
  {
    kind: 'Telegram token',
    names: String.raw`\d{8}`,
    pattern: new RegExp(String.raw`:(?<=\d{8}:)(AA${atLeast(33)})`, 'g'),
  },
  { kind: 'bearer token', pattern: new RegExp(`bearer(?: {1,4}|%20)(${VALUE})`, 'gi'), accept: looksRandom },
  {
    kind: 'password',
    names: 'authorization',
    pattern: new RegExp(`authorization${QUOTE}: ?${QUOTE}basic (${atLeast(12, `${ALNUM}+/`)}={0,2})`, 'gi'),
    accept: looksRandom,
  },
  {
    kind: 'password',
    pattern: /:\/\/[\w.%+~-]{0,64}:([\w!$%&()*+,.:;=@^~-]{1,128})(?=@[\w[])/g,
    accept: (password) =>
      !/^(?:pass(?:word|wd)?|pwd?|secret|\*+|x+|%s|\$\w+|%\w+%|(?:your|my)_?password)$/i.test(password),
  },
  {
    kind: ASSIGNED,
    names: SECRET_NAME,
    pattern: new RegExp(String.raw`${SECRET_NAME}(?:${QUOTE}${ASSIGNS}${QUOTE}|>)(${VALUE})`, 'gi'),
    accept: looksRandom,
  },
  {
    kind: ASSIGNED,
    names: '_(?:KEY|KEY_BASE|PASS|PWD|PAT)',
    pattern: new RegExp(`${SECRET_VARIABLE}${QUOTE}${ASSIGNS}${QUOTE}(${VALUE})`, 'g'),
    accept: looksRandom,
  },
  { kind: ASSIGNED, pattern: new RegExp(`--(?:api-key|token|password) ${QUOTE}(${VALUE})`, 'g'), accept: looksRandom },
  {
    kind: ASSIGNED,
    names: '[?&](?:key|sig)',
    pattern: new RegExp(String.raw`=(?<=[?&](?:key|sig)=)(${atLeast(20, String.raw`\w%+/-`)}={0,2})`, 'g'),
    accept: looksRandom,
  },
  {
    kind: 'password',
    names: `${PASSWORD_NAME}|_PASS`,
    pattern: new RegExp(String.raw`(?:PASSW(?:OR)?D|_PASS)=${QUOTE}(${CHOSEN})`, 'g'),
    accept: looksChosen,
  },
  {
    kind: 'password',
    names: PASSWORD_NAME,
    pattern: new RegExp(String.raw`${PASSWORD_NAME}\\{0,3}": ?\\{0,3}"(${CHOSEN})`, 'gi'),
    accept: looksChosen,
  },
]

const prefixesWith = (ending: RegExp) =>
  SHAPES.flatMap(({ prefixes = [] }) => prefixes.filter((prefix) => ending.test(prefix))).join('|')

/** Most texts have no prefix at all. That is told soonest by looking back from the mark that nearly all end in. */
const ANY_PREFIX = [new RegExp(`[-_./](?<=${prefixesWith(/[-_./]$/)})`), new RegExp(prefixesWith(/[^-_./]$/))]
/** The same for the names. */
const ANY_NAME = new RegExp(
  String.raw`[:=>](?<=(?:${SHAPES.flatMap(({ names }) => names ?? []).join('|')})${QUOTE}[ \t]{0,16}.)`,
  'i',
)

const BLOCK_START = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g
/** What lies between a block's lines: line ends, escaped or not, quotes, line numbers and the block's headers. */
const GAP = String.raw`(?:\\{1,4}[nrt"]|[\s"'+,>|:→\d]){0,24}?`
const HEADERS = String.raw`(?:(?:\s|\\[nr]){1,4}(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.()-]{1,44}){0,2}`
const BASE64 = String.raw`(?:[A-Za-z0-9+/=]|\\/)`
const FIRST_LINE = new RegExp(`${HEADERS}${GAP}(${BASE64}{16,8192})`, 'y')
const NEXT_LINE = new RegExp(`${GAP}(${BASE64}{16,8192}|${BASE64}{1,15}(?=${GAP}(?:=.{4}${GAP})?-----END))`, 'y')

/** The lines of private key blocks, with or without their end. Quotes between lines stay, so that JSON stays valid. */
function findKeyBlocks(text: string): Secret[] {
  const found: Secret[] = []
  for (const start of text.matchAll(BLOCK_START)) {
    let last: Secret | undefined
    let end = start.index + start[0].length
    for (let pattern = FIRST_LINE; ; pattern = NEXT_LINE) {
      pattern.lastIndex = end
      const [whole, line] = pattern.exec(text) ?? []
      if (!whole || !line) break
      end += whole.length
      if (last && !whole.includes('"')) last.end = end
      else found.push((last = { kind: 'private key', start: end - line.length, end }))
    }
  }
  return found
}

/** Everything key-shaped, in no order and perhaps overlapping. */
export function findKeyShapes(text: string): Secret[] {
  const found = text.includes('PRIVATE KEY') ? findKeyBlocks(text) : []
  const hasPrefix = ANY_PREFIX.some((pattern) => pattern.test(text))
  const hasName = ANY_NAME.test(text)
  for (const { kind, pattern, accept, prefixes, names } of SHAPES) {
    if ((prefixes && !hasPrefix) || (names && !hasName)) continue
    // `matchAll` would copy the pattern for each of an event's many short strings.
    pattern.lastIndex = 0
    for (let match; (match = pattern.exec(text));) {
      const secret = match[1] ?? match[0]
      if (accept && !accept(secret)) continue
      const end = pattern.lastIndex
      const start = end - secret.length
      // A vendor's prefix marks a secret wherever it stands.
      const isGuess = !prefixes || kind === 'JWT'
      if (!isGuess || !isNotSecret(text.slice(Math.max(0, start - NAME_CONTEXT), start), secret, text.charAt(end)))
        found.push({ kind, start, end })
    }
  }
  return found
}

const PROPERTIES = [
  { kind: ASSIGNED, name: new RegExp(`${SECRET_NAME}$`, 'i'), value: new RegExp(`^${VALUE}$`), accept: looksRandom },
  {
    kind: 'password',
    name: new RegExp(`${PASSWORD_NAME}$`, 'i'),
    value: new RegExp(`^${CHOSEN}$`),
    accept: looksChosen,
  },
]

/** The same rules as for `"api_key": "…"` in text, for a property and its value. */
export function findAssigned(name: string, value: string): Secret[] {
  const rule = PROPERTIES.find(
    (each) => each.name.test(name.slice(-40)) && each.value.test(value) && each.accept(value),
  )
  return rule && !isNotSecret(`"${name.slice(-NAME_CONTEXT)}":"`, value, '"')
    ? [{ kind: rule.kind, start: 0, end: value.length }]
    : []
}
