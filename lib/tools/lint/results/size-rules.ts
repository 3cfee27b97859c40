import stringify from 'safe-stable-stringify'
import { isJsonObject, type Json, valuesIn, written } from '../../../base/content'
import { formatCount, preview } from '../../../base/format'
import { parseJson } from '../../../base/json-path'
import { groupBy, sumOf } from '../../../base/sum'
import { FAT } from '../../../cost/fat'
import { argumentsOf } from '../arguments'
import { listed, quote } from '../rule'
import { LIMITER } from '../size-rules'
import { type Field, fieldsIn, jsonAmong, jsonOf } from './json-in'
import { type ResultRule, runsCode } from './result-rule'
import type { Returned } from './returned'

const NARROWER =
  /\b(filters?|fields?|columns?|select\w*|query|sql|search|patterns?|regex|keywords?|glob|where|start|end|from|until|skip|section|include|exclude|detail\w*|verbos\w+|prompt|tokens?|topic)\b/
const SAYS_IT_IS_CUT = /\b(truncated|next_?(page|cursor)\w*|has_?more)\b/i

/** In characters. Less JSON than this is not worth a finding. */
const LEAST_JSON = 40
/** Of the result's length. Records often hold a small part twice, such as one user as author and assignee. */
const LEAST_SHARE = 0.25
/** In a shorter result, two equal fields are more likely data, such as a source and a target. */
const LEAST_TWINS = 1000
const DEPTH = 4

const textsOf = ({ content }: Returned) => content.flatMap((part) => (part.type === 'text' ? part.text : []))

const escapedIn = (json: Json): (Field & { text: string })[] =>
  fieldsIn(json, DEPTH).flatMap(({ path, value: text }) => {
    const value = typeof text === 'string' && text.length >= LEAST_JSON && text.includes('"') ? jsonOf(text) : undefined
    return value === undefined ? [] : { path, value, text: written(text) }
  })

/** Each whole document in a result: a block, a field at the top of one, or a string that holds JSON. */
const documentsOf = (returned: Returned): Field[] =>
  textsOf(returned).flatMap((text, index) => {
    const json = jsonAmong(text)
    if (json === undefined) return []
    const escaped = escapedIn(json)
    const hasFields =
      isJsonObject(json) && (escaped.length > 0 || returned.text.length > text.length || text.length > LEAST_TWINS)
    const fields = [...fieldsIn(json, hasFields ? 1 : 0), ...escaped]
    return fields.flatMap(({ path, value }) =>
      typeof value === 'object' ? { path: path ? `"${path}"` : `block ${index + 1}`, value } : [],
    )
  })

export const RESULT_SIZE_RULES = {
  'fat-result': {
    severity: 'warning',
    finds: 'A fat result with no way to page or filter',
    check(returned) {
      const { tool, text, isError } = returned
      if (!tool?.parameters.type || isError || text.length < FAT || runsCode(returned)) return undefined
      const args = argumentsOf(tool)
      if (args.some(({ words }) => !words.includes('context') && (LIMITER.test(words) || NARROWER.test(words))))
        return undefined
      const tokens = returned.tokens()
      return (
        tokens >= FAT &&
        !SAYS_IT_IS_CUT.test(`${text.slice(0, 300)} ${text.slice(-300)}`) && {
          message: 'The result is fat, and no argument asks for less. It is paid for again on every later model call.',
          evidence: `≈ ${formatCount(tokens)} tokens, from a tool with ${args.length > 0 ? `only ${listed(args.map(({ name }) => name))}` : 'no arguments'}`,
          fix: 'Add a limit with a small default and a cursor, or a filter. If the tool is not yours, try the policy compact, pick or window on it.',
        }
      )
    },
  },
  'repeated-json': {
    severity: 'warning',
    finds: 'The same JSON twice in one result',
    check(returned) {
      if (runsCode(returned)) return undefined
      const least = Math.max(LEAST_JSON, LEAST_SHARE * returned.text.replace(/\s+/g, '').length)
      const copies = groupBy(documentsOf(returned), ({ value }) => stringify(value) ?? '')
      const [json = '', places] = [...copies].find(([text, all]) => all.length > 1 && text.length >= least) ?? []
      return (
        places && {
          message: 'The result holds the same JSON more than once, and a model is sent every copy.',
          evidence: `In ${listed(places.map(({ path }) => path))}: ${quote(json)}`,
          fix: 'Return it once. Beside structuredContent, make the text exactly that JSON, so that a client can drop one.',
        }
      )
    },
  },
  'escaped-json': {
    severity: 'warning',
    finds: 'JSON escaped inside a string',
    check(returned) {
      // A file that was asked for by name is text, whatever it holds.
      if (runsCode(returned) || valuesIn(returned.args).some((value) => /\.(json\w?|ipynb)$/i.test(value)))
        return undefined
      const escaped = textsOf(returned).flatMap((text) => {
        const json = text.startsWith('"') ? parseJson(text) : jsonOf(text)
        return json === undefined ? [] : escapedIn(json)
      })
      const [first] = escaped
      return (
        first &&
        sumOf(escaped, ({ text }) => JSON.stringify(text).length) >= LEAST_SHARE * returned.text.length && {
          message: 'JSON is escaped inside a string, which takes more tokens and hides its fields from policies.',
          evidence: `${first.path ? `"${first.path}"` : 'The whole result'} is ${preview(JSON.stringify(first.text), 160)}`,
          fix: 'Put the value itself there, and serialise only once, at the end.',
        }
      )
    },
  },
  'structured-copy': {
    severity: 'hint',
    finds: 'A fat result sent both as text and as structured content',
    check: (returned) =>
      returned.content.some((part) => part.type === 'opaque' && part.label === 'Structured content') &&
      returned.tokens() >= FAT && {
        message: 'MCP advises both, and Turnscope sends a model one. A client that sends both pays twice.',
        evidence: `≈ ${formatCount(returned.tokens())} tokens in each`,
        fix: 'Keep structuredContent only if a program reads it, or return less.',
      },
  },
} satisfies Record<string, ResultRule>
