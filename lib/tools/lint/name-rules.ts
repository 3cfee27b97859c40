import { freeName, TOOL_NAME } from '../../models/request/legal-names'
import { groupBy, sumOf } from '../../base/sum'
import { listed, quote, type LintRule } from './rule'

const MCP_NAME = /^[\w.-]{1,128}$/
const ANTHROPIC_ARGUMENT = /^[\w.-]{1,64}$/
const GEMINI_ARGUMENT = /^[a-zA-Z_]\w{0,63}$/

const legalName = (name: string) => freeName(name, TOOL_NAME, new Set())

function rejecters(name: string): string {
  const hasDot = name.includes('.')
  const providers = { OpenAI: hasDot || name.length > 64, Anthropic: hasDot, Gemini: !/^[a-zA-Z_]/.test(name) }
  return listed(Object.entries(providers).flatMap(([provider, rejects]) => (rejects ? provider : [])))
}

export const NAME_RULES = {
  'duplicate-name': {
    severity: 'error',
    about: 'name',
    finds: 'Two tools with one name',
    checkCatalog(tools) {
      const numbered = tools.map(({ name, source }, index) => ({
        name,
        number: String(index + 1),
        copies: source.copies ?? 1,
      }))
      return [...groupBy(numbered, ({ name }) => name)].flatMap(([tool, same]) => {
        const count = sumOf(same, ({ copies }) => copies)
        if (count === 1) return []
        return {
          tool,
          message: `${count} tools have this name, so a call cannot say which it means.`,
          evidence:
            same.length > 1
              ? `Tools ${listed(same.map(({ number }) => number))} of the catalog`
              : `Its server lists it ${count} times. Turnscope uses the first.`,
          fix: 'Remove the copies, or name each for what sets it apart.',
        }
      })
    },
  },
  'illegal-name': {
    severity: 'error',
    about: 'name',
    finds: 'A name that MCP does not allow',
    check: ({ name }) =>
      !MCP_NAME.test(name) && {
        message: 'MCP allows a name only 1 to 128 ASCII letters, digits, "_", "-" and ".".',
        evidence: name.length > 128 ? `${name.length} characters` : JSON.stringify(name),
        fix: `Write a name such as ${/[a-z]/i.test(name) ? legalName(name) : 'get_weather'}.`,
      },
  },
  'illegal-argument-name': {
    severity: 'warning',
    about: 'tool',
    finds: 'An argument name that Anthropic and Gemini reject',
    check({ args }) {
      const names = args.map(({ name }) => name).filter((name) => !ANTHROPIC_ARGUMENT.test(name))
      return (
        names.length > 0 && {
          message:
            "Anthropic and Gemini reject an argument's name. Turnscope renames it for them; other clients may not.",
          evidence: listed(names.map(quote)),
          fix: `Use up to 64 letters, digits and "_": ${listed(names.map((name) => freeName(name, GEMINI_ARGUMENT, new Set())))}.`,
        }
      )
    },
  },
  'mapped-name': {
    severity: 'hint',
    about: 'name',
    finds: 'A name that must be changed for a provider',
    check: ({ name, args }) => [
      ...(MCP_NAME.test(name) && !TOOL_NAME.test(name)
        ? [
            {
              message: `The name is legal in MCP but not at ${rejecters(name)}, so Turnscope sends every provider another.`,
              evidence: `${name} is sent as ${legalName(name)}`,
              fix: `Name it ${legalName(name)}, so that prompts and the model use the same name.`,
            },
          ]
        : []),
      ...args
        .filter(({ name }) => ANTHROPIC_ARGUMENT.test(name) && !GEMINI_ARGUMENT.test(name))
        .map(({ name }) => ({
          message: `Gemini does not allow the argument name ${name}, so Turnscope sends it another.`,
          evidence: `${name} is sent as ${freeName(name, GEMINI_ARGUMENT, new Set())}`,
          fix: 'Start with a letter, and use only letters, digits and "_".',
        })),
    ],
  },
} satisfies Record<string, LintRule>
