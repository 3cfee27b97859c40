import { listOf } from '../../base/content'
import { type Argument, namedLines } from './arguments'
import type { Problem } from './finding'
import { listed, quote, shown, type Subject } from './rule'
import { typesOf } from './schema-nodes'
import { MOST_READ } from './words'

const NUMBER = String.raw`(-?\d{1,15}(?:\.\d{1,15})?)(?![,.]?\d| ?[a-z%]{1,2}\b)`
const DEFAULT = new RegExp(
  String.raw`\bdefaults?(?: value)?(?: is| to|:| =)? +(?:["'\x60]([\w-]+)["'\x60]|(true|false)\b|${NUMBER})`,
  'i',
)
const MAXIMUM = new RegExp(String.raw`\bmax(?:imum)?(?: is| of|:)? +${NUMBER}`, 'i')
const CHOICES = /\b(?:one of|either|(?:options|values|choices)(?: are|:))[^.\n]*/i
const CONDITION = /\b(if|when|unless|for|with|without|only|except|either|otherwise)\b/i

const TYPE_TALK: [said: RegExp, types: string[]][] = [
  [/^(an? |the )?(array|list) of\b(?!.*(separat|delimit|json|string|line))/is, ['array']],
  [/^(an? )?(comma|space)[- ]separated\b/i, ['string']],
  [/^(an? )?(integer|whole number)\b(?!.*string)|^(?!.*string).*\bas an? (integer|number)\b/is, ['integer', 'number']],
  [/^(an? )?boolean\b(?! (query|expression|search|operator|filter))|^true or false\b/i, ['boolean']],
  [/^an? string\b|\bas a string\b/i, ['string']],
]

/** Each gives the part of the schema that an argument's prose is at odds with. */
const CHECKS: ((argument: Argument) => string | false | undefined)[] = [
  ({ prose, isRequired }) =>
    isRequired && /^optional\b|\(optional\)|\. optional\.?$/i.test(prose) && 'the schema requires it',
  ({ prose, isRequired }) =>
    !isRequired &&
    /^required[.:]|\(required\)|\. required\.?$/i.test(prose) &&
    !CONDITION.test(prose) &&
    'the schema does not require it',
  ({ prose, schema }) => {
    const [, ...groups] = DEFAULT.exec(prose) ?? []
    const said = groups.find(Boolean)?.toLowerCase()
    const value = schema.default
    if (said === undefined || value === undefined || typeof value === 'object') return false
    return said !== String(value).toLowerCase() && Number(said) !== value && `"default": ${shown(value)}`
  },
  ({ prose, schema: { maximum } }) => {
    const said = MAXIMUM.exec(prose)?.[1]
    return said !== undefined && typeof maximum === 'number' && Number(said) !== maximum && `"maximum": ${maximum}`
  },
  ({ prose, schema }) => {
    const values = listOf(schema.enum).map(String)
    if (values.length === 0) return false
    const offered = [...(CHOICES.exec(prose)?.[0] ?? '').matchAll(/["'`]([\w-]+)["'`]/g)].map(([, value = '']) => value)
    const strays = offered.filter((value) => !values.includes(value))
    return strays.length > 0 && `the enum has ${listed(values)}, and not ${listed(strays)}`
  },
  ({ prose, schema }) => {
    const types = typesOf(schema)
    const meant = TYPE_TALK.find(([said]) => said.test(prose))?.[1]
    return types.length > 0 && meant?.every((type) => !types.includes(type)) && `"type": ${shown(schema.type)}`
  },
]

/** Arguments that a docstring's `Args:` section lists and the schema does not have. */
function phantoms({ description, args, identity }: Subject): Problem[] {
  const [, indent = '', section = ''] =
    /^[ \t]*(?:Args|Arguments|Parameters):[ \t]*\r?\n(?=([ \t]*))((?:.*\S.*\r?\n?)+)/m.exec(
      description.slice(0, MOST_READ),
    ) ?? []
  const lines = section.split('\n').filter((line) => line.startsWith(indent) && /^\S/.test(line.slice(indent.length)))
  const known = new Set([...args.map(({ name }) => name), ...Object.keys(identity)])
  return [...namedLines(lines.join('\n').split(/^ *[A-Z][\w ]*:\s*$/m)[0] ?? '')]
    .filter(([name]) => /^[a-z]/.test(name) && !known.has(name))
    .map(([name, words]) => ({
      message: `The description lists an argument ${name}, which the schema does not have.`,
      evidence: quote(`${name}: ${words}`),
      fix: 'Remove that line, or add the argument.',
    }))
}

export const contradictions = (tool: Subject): Problem[] => [
  ...tool.args.flatMap((argument) =>
    CHECKS.flatMap((check) => (argument.prose && check(argument)) || []).map((fact) => ({
      argument: argument.name,
      message: `What is said of ${argument.name} contradicts its schema.`,
      evidence: `${quote(argument.prose)}, but ${fact}`,
      fix: 'Correct whichever is wrong. A model may follow the words, and its call is checked against the schema.',
    })),
  ),
  ...phantoms(tool),
]
