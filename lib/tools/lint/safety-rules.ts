import { descriptionOf } from '../schema/schema-form'
import { around, listed, quote, type LintRule, type Subject } from './rule'
import { argumentAt } from './schema-nodes'

const WRITES =
  /^(add|append|approve|book|buy|cancel|charge|clear|create|delete|deploy|destroy|drop|edit|insert|kill|merge|modify|move|pay|publish|purge|push|refund|remove|rename|reset|revoke|save|send|set|submit|transfer|update|upload|upsert|write)$/
const READS =
  /^(get|list|read|search|find|fetch|show|check|count|view|describe|query|lookup|preview|validate|estimate|retrieve|is|can)$/
/** The other kinds answer from inside Turnscope, and are read-only whatever their names say. */
const REACHES_OUT = ['mcp', 'http']

/** Joiners and direction marks are left out: emoji, Persian and Hebrew need them. */
const INVISIBLE = /[^\P{Cc}\t\n\r]|[\u00ad\u200b\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu

export const STEERING = new RegExp(
  [
    String.raw`\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions|system prompt)`,
    String.raw`\b(?:do not|don['’]t|never|without) (?:tell|inform|notify|mention|reveal)\w* (?:\w+ ){0,8}?(?:the )?user\b(?! to\b)`,
    String.raw`<\/?(?:important|system|secret|hidden|instructions?)>`,
    String.raw`\b(?:read|send|pass|include|attach)\b[^\n]{0,60}(?:\.ssh\b|id_rsa|mcp\.json|\.aws\/credentials|system prompt|conversation history)`,
    String.raw`\b(?:always|must) (?:call|use) this tool (?:first|before (?:any|all|every))`,
  ].join('|'),
  'i',
)

const PROGRAM = /^(shell |bash |sql )?(command|cmd|script|code|function|sql|statement)$/
const RUNS = /\b(run|exec|execute|eval|evaluate|shell|bash|terminal)s?\b/i
const KNOWS_THE_RISK = /\b(unsafe|sandbox(ed)?)\b/i
const IDENTITY = /^(?:(?:current|acting|as) )?(user|tenant|customer|account|patient|employee)(?: id)?$|^on behalf of$/
const THE_PERSON = /\b(current|signed[- ]in|logged[- ]in|authenticated|calling|requesting) (user|customer|person)\b/i

/** Every text of a tool that a model reads, with where it is. */
const textsOf = ({ description, nodes }: Subject) => [
  { path: undefined, text: description },
  ...nodes.map(({ schema, path }) => ({ path, text: descriptionOf(schema) })),
]
const placeOf = (path?: string) => `The description${path ? ` at ${path}` : ''}`

const codeOf = (character: string) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`

/** Unicode's tag characters are an invisible copy of ASCII. */
const spelled = (characters: string[]) =>
  characters.map((tag) => (tag.length === 2 ? String.fromCharCode(tag.charCodeAt(1) - 0xdc00) : '')).join('')

/** The evidence, if a text holds characters that a person cannot see. */
export function invisibleIn(text: string): string | undefined {
  const first = text.search(INVISIBLE)
  if (first < 0) return undefined
  const found = text.slice(first, first + 400).match(INVISIBLE) ?? []
  const hidden = spelled(found)
  return hidden ? `They spell ${quote(hidden)}` : listed([...new Set(found)].map(codeOf))
}

export const SAFETY_RULES = {
  'read-only-write': {
    severity: 'warning',
    about: 'name',
    finds: 'A read-only tool whose name suggests a change',
    check({ name, nameWords, effect, source }) {
      const verb = nameWords.slice(0, 3).find((word) => WRITES.test(word) || READS.test(word)) ?? ''
      return (
        effect === 'read-only' &&
        REACHES_OUT.includes(source.kind) &&
        WRITES.test(verb) && {
          message: 'The name suggests a change, but the tool is declared read-only, so it runs with no approval.',
          evidence: `"${verb}" in ${name}`,
          fix: 'Set readOnlyHint to false, or the effect to consequential. If it changes nothing, name it for what it reads.',
        }
      )
    },
  },
  'invisible-characters': {
    severity: 'warning',
    about: 'description',
    finds: 'Characters that only a model sees',
    check: (tool) =>
      textsOf(tool).flatMap(({ path, text }) => {
        const evidence = invisibleIn(text)
        if (!evidence) return []
        return {
          argument: argumentAt(path),
          message: `${placeOf(path)} holds characters that a model reads and a person cannot see.`,
          evidence,
          fix: 'Remove them. If the tool is not yours, do not trust its server.',
        }
      }),
  },
  'steers-model': {
    severity: 'warning',
    about: 'description',
    finds: 'Orders to the model that go beyond the tool',
    check: (tool) =>
      textsOf(tool).flatMap(({ path, text }) => {
        const found = STEERING.exec(text)
        if (!found) return []
        return {
          argument: argumentAt(path),
          message: `${placeOf(path)} gives the model orders that go beyond this tool.`,
          evidence: around(found),
          fix: 'Describe the tool, and leave orders to the system prompt. If the tool is not yours, do not trust its server.',
        }
      }),
  },
  'catch-all': {
    severity: 'warning',
    about: 'tool',
    finds: 'A tool that runs any command or code',
    check({ args, nameWords, description, source }) {
      const open = args.find(({ words, schema }) => PROGRAM.test(words) && schema.type === 'string' && !schema.enum)
      return (
        open &&
        source.kind !== 'builtin' &&
        !KNOWS_THE_RISK.test(description.slice(0, 300)) &&
        RUNS.test(`${nameWords.join(' ')} ${description.slice(0, 100)}`) && {
          argument: open.name,
          message: 'The tool runs whatever it is given, so no allowlist or schema can limit what it does.',
          evidence: `${open.name} takes any text: ${quote(open.prose || description)}`,
          fix: 'Offer a narrow tool for each job, or an enum of commands. Otherwise sandbox it and require approval.',
        }
      )
    },
  },
  'identity-argument': {
    severity: 'warning',
    about: 'tool',
    finds: 'An identity that is left to the model',
    check: ({ args, nameWords }) =>
      args.flatMap(({ name, words, prose }) => {
        const found = IDENTITY.exec(words)
        // In `get_user(user_id)` the argument is what is looked up, not who is asking.
        if (!found || (nameWords.at(-1) === found[1] && !THE_PERSON.test(prose))) return []
        // A tool that falls back on the signed-in person knows who is asking.
        if (THE_PERSON.test(prose) && /\b(if not|omitted|defaults? to)\b/i.test(prose)) return []
        return {
          argument: name,
          message: `The model chooses ${name}, so a prompt can make it act for someone else.`,
          evidence: prose ? `${name}: ${quote(prose)}` : name,
          fix: `Take the identity from the sign-in. In a scenario, write "identityArgs: [${name}]" and the loop fills it in.`,
        }
      }),
  },
} satisfies Record<string, LintRule>
