import { formatCount } from '../../base/format'
import { confusable } from './confusable'
import { contradictions } from './contradictions'
import { around, listed, quote, type LintRule, type Subject } from './rule'
import { unexplained } from './unexplained'
import { meaningOf, MOST_READ, wordsOf } from './words'

const TEMPLATE = '"<What it does>, and returns <what>. Use it when <the need>. Not for <its nearest misuse>."'

const IMPLEMENTATION =
  /\b(?:(?:thin |simple )?wrapper (?:around|for|over)|under the hood|internally (?:calls|uses)|(?:is )?implemented (?:in|with|using|as)|(?:calls|hits|wraps|invokes) the \S+ (?:endpoint|method|function|class)|auto-?generated (?:from|by))\b/i
const CODE_TALK = /\b(?:TODO|FIXME):|^(?:TODO|FIXME)\b|\b(?:GET|POST|PUT|PATCH|DELETE) \/\w/

/** A hint for a description that has none of the phrases with which authors usually say a thing. */
const silentOn = (topic: string, phrases: RegExp, fix: string, applies = (_: Subject) => true): LintRule => ({
  severity: 'hint',
  about: 'description',
  finds: `Silence on ${topic}`,
  check: (tool) =>
    tool.isLatin &&
    !phrases.test(tool.description.slice(0, MOST_READ)) &&
    applies(tool) && {
      message: `The description does not seem to say ${topic}.`,
      evidence: quote(tool.description),
      fix,
    },
})

/** Words that fit any tool, so that "Gets data." says nothing whatever the name. */
const VAGUE = meaningOf(
  wordsOf(
    'get run do does handle process data info information details stuff things something some result value item request operation action helper utility',
  ),
)

const EXAMPLE = /\b(e\.g\.|examples?\b|such as|for instance|like ["'`])/i

export const WORDING_RULES = {
  'empty-description': {
    severity: 'error',
    about: 'description',
    finds: 'No description',
    check: ({ name, description, args }) =>
      !/[^\s\p{Cf}]/u.test(description) && {
        message: 'The tool has no description.',
        evidence: `A model has only ${name}(${listed(args.map((argument) => argument.name))})`,
        fix: `Write ${TEMPLATE}`,
      },
  },
  'contradicts-schema': {
    severity: 'warning',
    about: 'description',
    finds: 'Words that contradict the schema',
    check: contradictions,
  },
  'restates-name': {
    severity: 'warning',
    about: 'description',
    finds: 'A description that only repeats the name',
    check({ description, nameWords, args }) {
      if (description.length > 200 || !description.trim()) return undefined
      const named = meaningOf(nameWords)
      const words = wordsOf(description)
      // A name such as `update_issue_title`, in a sentence and with every argument described, leaves little to add.
      if (named.size > 2 && words.length > named.size && args.length > 0 && args.every(({ prose }) => prose))
        return undefined
      return (
        [...meaningOf(words)].every((word) => VAGUE.has(word) || named.has(word)) && {
          message: 'The description says nothing that the name does not.',
          evidence: quote(description),
          fix: `Add what the name cannot say: ${TEMPLATE}`,
        }
      )
    },
  },
  'implementation-talk': {
    severity: 'warning',
    about: 'description',
    finds: 'A description of how the tool is built',
    check({ description }) {
      const start = description.slice(0, MOST_READ)
      const found = IMPLEMENTATION.exec(start) ?? CODE_TALK.exec(start)
      return (
        found !== null && {
          message: 'The description tells how the tool is built, which does not help a model to choose it.',
          evidence: around(found),
          fix: 'Say what it does for the person, and what comes back.',
        }
      )
    },
  },
  'unexplained-argument': {
    severity: 'warning',
    about: 'tool',
    finds: 'An argument that is explained nowhere',
    check(tool) {
      const names = unexplained(tool)
      return (
        names.length > 0 && {
          message: `${names.length === 1 ? `The argument ${listed(names)} is` : `${formatCount(names.length)} arguments are`} explained neither in the schema nor in the description.`,
          argument: names[0],
          evidence: listed(names),
          fix: 'Give each a description: what it is, its unit or format, and where a model gets its value.',
        }
      )
    },
  },
  confusable: {
    severity: 'warning',
    about: 'description',
    finds: 'Two tools that a model could take for each other',
    checkPairs: confusable,
  },
  'no-purpose': silentOn(
    'when to use the tool',
    /\b(use (this|it|when|for|to)|useful|used (to|for|when)|when(ever)?|helpful|helps|ideal|perfect|best for|suitable|essential|call this)\b/i,
    'Add "Use it when …", in the words that a person would ask with.',
  ),
  'no-boundary': silentOn(
    'what the tool is wrong for',
    /\b(not|never|only|instead|cannot|rather than|unlike|prefer|avoid)\b|n't\b/i,
    'Add "Not for …; use … instead."',
  ),
  'no-example': silentOn(
    'what its arguments look like',
    EXAMPLE,
    'Give one value for each free-text argument: "such as …".',
    ({ args }) =>
      args.some(({ schema, isRequired }) => isRequired && schema.type === 'string' && !schema.enum && !schema.format) &&
      !args.some(({ prose, schema }) => EXAMPLE.test(prose) || schema.examples),
  ),
  'no-result': silentOn(
    'what comes back',
    /\b(return\w*|results?|outputs?|respon\w+|gives|yields|provides)\b/i,
    'Add "Returns …", with the fields that a next call would need.',
  ),
  'no-failure': silentOn(
    'how the tool fails',
    /\b(errors?|fail\w*|raises|throws|not found|empty|invalid|refus\w+|reject\w*|if (no|none|nothing))\b/i,
    'Add "Fails if …", and what to try then.',
  ),
} satisfies Record<string, LintRule>
