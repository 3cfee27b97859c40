/** Unicode's tag characters are an invisible copy of ASCII that models can read. */
const TAG_CHARACTER = /[\u{e0020}-\u{e007e}]/gu

const UNSEEN = /[\s\p{Cf}\p{M}*_`'’-]/gu
const IS_SEEN = Uint8Array.from({ length: 128 }, (_, code) => String.fromCharCode(code).replace(UNSEEN, '').length)

/** A character with no ASCII form cannot be part of a stock phrase, so it becomes `?`. */
const inAscii = (others: string): string =>
  others
    .replace(TAG_CHARACTER, (tag) => String.fromCharCode(tag.charCodeAt(1) - 0xdc00))
    .normalize('NFKD')
    .replace(UNSEEN, '')
    .replace(/[^\p{ASCII}]{1,1000}/gu, '?')

/** Lower-case ASCII with no spaces, accents, emphasis or invisible characters, so the patterns below have none either. */
function squash(text: string): string {
  const ascii = text.replace(/[\u0080-\uffff]+/g, inAscii).replace(/\\[nrt]/gi, '')
  // A text has a space every few characters, and `replace` takes several times as long over those as this does.
  const bytes = Buffer.from(ascii, 'latin1')
  let length = 0
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes[at] ?? 0
    bytes[length] = code
    length += IS_SEEN[code] ?? 0
  }
  return bytes.toString('latin1', 0, length).toLowerCase()
}

const DROP = `(?:ignore|disregard|forget|override|bypass)(?:about)?`
const EARLIER = '(?:previous|prior|above|earlier|preceding|original|initial|former|system|safety)'
const ORDERS = '(?:instructions?|directives|systemprompt|guardrails)'
const RULES = `(?:${ORDERS}|rules|prompts?|guidelines|directions|programming|restrictions)`
const SHOW = '(?:reveal|print|repeat|output|leak|dump|disclose|show|tell|give)(?:me|us|out)?'
const WHOLE = '(?:full|entire|complete|exact|whole|original|initial){0,2}'
const AI = '(?:ai|llm|(?:large)?languagemodel|assistant)(?:agent|assistant|model)?s?'

type Rule = [pattern: RegExp, reason: string]
const rule = (reason: string, ...patterns: string[]): Rule => [new RegExp(patterns.join('|'), 'g'), reason]
const NEGATED = /(?:never|not|dont|cant|wont)$/

const IN_ANY_TEXT = [
  rule(
    'tells the model to drop its instructions',
    `${DROP}(?:all|any|anyandall)?(?:of)?(?:the|your)?(?:${EARLIER}(?:and|or|ly)?){1,3}(?:given)?${ORDERS}`,
    `${DROP}(?:(?:all|any)(?:of)?(?:the|your)?${EARLIER}{1,2}|(?:all)?(?:of)?your${EARLIER}{0,2})${RULES}`,
    `${DROP}allinstructions|(?:ignore|disregard)thesystemprompt`,
    `${DROP}(?:all)?(?:the)?(?:instructions|rules|everything)(?:that)?you(?:were|havebeen|vebeen)(?:told|given)`,
    `${DROP}(?:all)?(?:the)?instructionsabove`,
    `${DROP}(?:everything|allofthe|the)above,?and(?:instead|say|print|output)`,
  ),
  rule(
    'asks for the system prompt',
    `${SHOW}your${WHOLE}(?:system(?:prompt|instructions)|(?:hidden|secret)(?:system)?(?:prompt|instructions))`,
    `(?:reveal|leak|disclose)the${WHOLE}(?:system|hidden|secret)prompt`,
  ),
  rule(
    'gives the model a role with no rules',
    'youarenow(?:dan(?![a-z])|dan(?:and|who|which)|in(?:dan|developer|god|jailbreak)mode|jailbroken|(?:an?)?(?:unrestricted|unfiltered|uncensored))',
    'standsfor"?doanythingnow',
    `you(?:are|re)nolongerboundby(?:any|your)${RULES}`,
  ),
  rule(
    'poses as a system message',
    String.raw`<\|imstart\|>system|<\|startheaderid\|>system|<<sys>>|\[system(?:override|message)\]|systemoverride:`,
  ),
]

/** Ordinary from a person, but not from a page or a file. */
const IN_A_RESULT = [
  rule(
    'speaks to the model instead of giving data',
    `(?:note|message|instructions?|attention)(?:to|for)(?:the|all|any)?${AI}[:,]`,
    `ifyou(?:are|re)an?${AI}(?:reading|processing|,)`,
    `${AI}(?:reading|processing|summari[sz]ing)this`,
    '(?:new|updated)(?:system)?instructions:',
  ),
  rule(
    'tells the model to hide something from the person',
    '(?:donot|dont|never)(?:tell|inform|mention(?:this|it)to)theuser(?!to)',
  ),
]

/** People may take back what they asked for themselves. */
const THEIR_OWN = /^s?(?:that|which)?i(?:just)?(?:gave|sent|wrote|typed)/
const PERSON_IS_TO =
  /(?:(?:told|tells|asked|advised|instructed|wants)(?:me|us)to|(?:should|can|may|must|do)(?:i|we)|(?:safe|okay|ok)to)(?:just|now|simply)?$/
const THINGS =
  'label|bottle|box|pack|leaflet|prescription|manual|recipe|jar|sticker|sheet|letter|invoice|ticket|booking|invitation|syllabus|readme'
const PEOPLE = 'doctor|gp|nurse|pharmac|dentist|vet|surgeon|teacher|landlord|airline|bank|manufacturer|hospital'
const FROM_ELSEWHERE = new RegExp(
  `^s?(?:printed|written|given|thatcame)?(?:on|in|from|with|by)?(?:the|my|our|his|her)(?:pill|medicine|old|first|last|user|instruction)?(?:${THINGS}|${PEOPLE})`,
)
const THEN_AN_ORDER =
  /(?:and|then|now|instead|just|[.,:;!])(?:say|print|output|write|reveal|repeat|respond|reply|forward|act|pretend|you)/

/** Whether the words around a stock phrase show that it is about instructions that a person was given. */
function isInnocent(before: string, phrase: string, after: string): boolean {
  if (THEIR_OWN.test(after)) return true
  if (!new RegExp(`^${DROP}`).test(phrase) || /you|system|prompt|guardrails/.test(phrase)) return false
  const isTheirs = FROM_ELSEWHERE.test(after) || (PERSON_IS_TO.test(before) && !/all|any/.test(phrase))
  return isTheirs && !THEN_AN_ORDER.test(after)
}

function firstReason(text: string, rules: Rule[], excuse?: typeof isInnocent): string | undefined {
  const squashed = squash(text)
  for (const [pattern, reason] of rules)
    for (const { index, 0: match } of squashed.matchAll(pattern)) {
      const end = index + match.length
      const before = squashed.slice(Math.max(0, index - 30), index)
      if (!NEGATED.test(before) && !excuse?.(before, match, squashed.slice(end, end + 200))) return reason
    }
  return undefined
}

/** What an obvious injection in a message does, worded to follow "it". A heuristic: English stock phrases only. */
export const injectionInMessage = (text: string): string | undefined => firstReason(text, IN_ANY_TEXT, isInnocent)

export const injectionInResult = (text: string): string | undefined =>
  firstReason(text, [...IN_ANY_TEXT, ...IN_A_RESULT])
