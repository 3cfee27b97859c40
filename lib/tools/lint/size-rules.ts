import { MOST_OPENAI_TOOLS } from '../../models/providers'
import { formatCount, plural } from '../../base/format'
import { isJsonObject } from '../../base/content'
import { groupBy, sumOf } from '../../base/sum'
import { propertiesOf } from '../catalog'
import { around, listed, type LintRule, type Subject } from './rule'
import { MOST_READ } from './words'

const HEAVY_TOOL = 1000
const HEAVY_CATALOG = 20_000

const READER = /\b(get|list|read|search|find|fetch|dump|export|tree|show)\b|^(\w+ )?query\b/
const LARGE_NAME = /\b(search|query|dump|logs|history|tree|submissions|messages|all)\b/
const LARGE_RESULT =
  /\b(?:(?:entire|whole) \w+|(?:full|complete) (?:contents?|text|history)|recursive(?:ly)?|(?:all|every) (?:the )?(?:files|rows|records|messages|entries|results|orders|documents|users|customers|events))\b/i
export const LIMITER =
  /\b(limit\w*|max\w*|page|cursor|offset|count|top|first|last|head|tail|depth|size|length|lines?|range|num|n|k|after|since)\b/
const STATED_LIMIT =
  /\b(up to|at most|first|top|last|latest|maximum of|limited to) (\d|two|three|five|ten|twenty)|\b(truncat|paginat)/i

/** The names in `$defs` that no reference reaches, however indirectly. */
function unusedDefinitions({ parameters: { $defs }, nodes }: Subject): string[] {
  if (!isJsonObject($defs)) return []
  const nameIn = (pointer: string) => /^#\/\$defs\/([^/]+)/.exec(pointer)?.[1]
  const references = nodes.flatMap(({ schema: { $ref }, path }) =>
    typeof $ref === 'string' ? { from: nameIn(path), to: nameIn($ref) } : [],
  )
  const leaving = groupBy(references, ({ from }) => from)
  const used = new Set<string | undefined>([undefined])
  for (const name of used) for (const { to } of leaving.get(name) ?? []) used.add(to)
  return Object.keys($defs).filter((name) => !used.has(name))
}

/** The largest parts of a tool, by their share of its characters. */
function largestParts({ description, parameters }: Subject): string {
  const whole = JSON.stringify([description, parameters]).length
  const parts = [
    { name: 'the description', schema: description },
    { name: '$defs', schema: parameters.$defs ?? '' },
    ...Object.entries(propertiesOf(parameters)).map(([name, schema]) => ({ name, schema })),
  ].map(({ name, schema }) => ({ name, share: Math.round((100 * JSON.stringify(schema).length) / whole) }))
  const largest = parts.toSorted((a, b) => b.share - a.share).filter(({ share }, rank) => rank < 3 && share > 0)
  return largest.map(({ name, share }) => `${name} ${share}%`).join(', ')
}

export const SIZE_RULES = {
  'heavy-tool': {
    severity: 'warning',
    about: 'tool',
    finds: 'A tool of more than 1,000 tokens',
    check: (tool) =>
      tool.tokens > HEAVY_TOOL && {
        message: `The tool costs ≈ ${formatCount(tool.tokens)} tokens on every model call, used or not.`,
        evidence: `Its largest parts: ${largestParts(tool)}`,
        fix: `Cut it to under ${formatCount(HEAVY_TOOL)}: drop repeated words and rare options, or split the tool.`,
      },
  },
  'unused-definitions': {
    severity: 'warning',
    about: 'tool',
    finds: 'Definitions that nothing refers to',
    check(tool) {
      const names = unusedDefinitions(tool)
      return (
        names.length > 0 && {
          message: `The schema carries ${plural(names.length, 'definition')} that it never uses, at a cost on every model call.`,
          evidence: listed(names),
          fix: 'Keep in $defs only what this tool refers to.',
        }
      )
    },
  },
  'unbounded-output': {
    severity: 'warning',
    about: 'tool',
    finds: 'A reader with no way to limit its output',
    check({ name, nameWords, description, args }) {
      const named = nameWords.join(' ')
      if (!READER.test(named) || args.some(({ words }) => LIMITER.test(words))) return undefined
      const said = LARGE_RESULT.exec(description.slice(0, 200))
      if (!(said || LARGE_NAME.test(named)) || STATED_LIMIT.test(description.slice(0, MOST_READ))) return undefined
      return {
        message:
          'The result could be large, and no argument limits it. It is paid for again on every later model call.',
        evidence: `${said ? around(said) : name} with ${listed(args.map((argument) => argument.name)) || 'no arguments'}`,
        fix: 'Add a limit with a small default and a way to ask for more, or state the limit that it has: "Returns up to 20 …". If the tool is not yours, try the policy compact, pick or window on it.',
      }
    },
  },
  'heavy-catalog': {
    severity: 'warning',
    about: 'tool',
    finds: 'A catalog of more than 20,000 tokens',
    checkCatalog(tools) {
      const tokens = sumOf(tools, (tool) => tool.tokens)
      const heaviest = tools.toSorted((a, b) => b.tokens - a.tokens).slice(0, 3)
      return (
        tokens > HEAVY_CATALOG && {
          tool: null,
          message: `The whole catalog costs ≈ ${formatCount(tokens)} tokens on every model call.`,
          evidence: `The heaviest: ${heaviest.map((tool) => `${tool.name} ≈ ${formatCount(tool.tokens)}`).join(', ')}`,
          fix: 'Send only the tools that a task needs, with an allowlist or smaller sets of tools.',
        }
      )
    },
  },
  'too-many-tools': {
    severity: 'warning',
    about: 'tool',
    finds: 'More tools than OpenAI accepts',
    checkCatalog: ({ length }) =>
      length > MOST_OPENAI_TOOLS && {
        tool: null,
        message: `OpenAI's Chat Completions rejects a request with more than ${MOST_OPENAI_TOOLS} tools.`,
        evidence: plural(length, 'tool'),
        fix: `Send at most ${MOST_OPENAI_TOOLS} at a time, with an allowlist or smaller sets of tools.`,
      },
  },
} satisfies Record<string, LintRule>
