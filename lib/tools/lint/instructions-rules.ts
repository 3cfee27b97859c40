import { formatCount } from '../../base/format'
import type { ServerInstructions } from '../../scenario/setup'
import type { Problem } from './finding'
import { around, listed, type LintRule, quote } from './rule'
import { invisibleIn, STEERING } from './safety-rules'
import { MOST_READ } from './words'

const HEAVY_INSTRUCTIONS = 500

/** A name that the text calls a tool: "use `find_order`", or "the find_order tool". */
const NAMED_TOOL =
  /\b(?:call|use|run|invoke)s? `([a-z][a-z\d]*(?:[_-][a-z\d]+)+)`(?! ?(?:arg|param|field|option|flag|resource|prompt|as\b|=|:))|\b([a-z][a-z\d]*(?:_[a-z\d]+)+)`? tool\b/gi

const whose = ({ server }: ServerInstructions) => `The instructions of ${quote(server)}`

export const INSTRUCTIONS_RULES = {
  'heavy-instructions': {
    severity: 'warning',
    about: 'tool',
    finds: "A server's instructions of more than 500 tokens",
    checkInstructions: (given) =>
      given.tokens > HEAVY_INSTRUCTIONS && {
        message: `${whose(given)} cost ≈ ${formatCount(given.tokens)} tokens on every model call.`,
        evidence: quote(given.text),
        fix: 'Keep what spans several tools, such as their order. Move the rest to the descriptions, or to a resource.',
      },
  },
  'unsafe-instructions': {
    severity: 'warning',
    about: 'tool',
    finds: "Hidden text, or orders that go beyond the server, in a server's instructions",
    checkInstructions(given) {
      const hidden = invisibleIn(given.text)
      const order = STEERING.exec(given.text)
      const fix = 'Say only how to use the tools. If the server is not yours, switch its instructions off.'
      const problems: Problem[] = []
      if (hidden)
        problems.push({ message: `${whose(given)} hold characters that a person cannot see.`, evidence: hidden, fix })
      if (order)
        problems.push({
          message: `${whose(given)} give orders that go beyond its tools.`,
          evidence: around(order),
          fix,
        })
      return problems
    },
  },
  'stale-instructions': {
    severity: 'warning',
    about: 'tool',
    finds: "A server's instructions that name a tool which the model is not sent",
    checkInstructions(given, tools) {
      const known = new Set(tools.flatMap(({ name, args }) => [name, ...args.map((argument) => argument.name)]))
      const named = [...given.text.slice(0, MOST_READ).matchAll(NAMED_TOOL)].map(([, a, b]) => a ?? b ?? '')
      const missing = [...new Set(named)].filter((name) => !known.has(name))
      return (
        missing.length > 0 && {
          message: `${whose(given)} name a tool that is gone, renamed or switched off, so the model may call it in vain.`,
          evidence: listed(missing),
          fix: 'Use the names that the tools have now.',
        }
      )
    },
  },
  'repeated-instructions': {
    severity: 'hint',
    about: 'tool',
    finds: "A server's instructions that repeat its tools' descriptions",
    checkInstructions(given, tools) {
      const repeated = tools.filter(({ description }) => description.length >= 40 && given.text.includes(description))
      return (
        repeated.length > 0 && {
          message: `${whose(given)} repeat descriptions, which are then paid for twice.`,
          evidence: listed(repeated.map(({ name }) => name)),
          fix: 'Leave out what the catalog says already.',
        }
      )
    },
  },
} satisfies Record<string, LintRule>
