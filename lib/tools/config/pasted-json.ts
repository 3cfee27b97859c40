import stripJsonComments from 'strip-json-comments'
import { formatCount } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { isTooDeep, tooDeep } from '../../base/nesting'
import type { Json } from '../../base/content'

const MAX_CHARACTERS = 20_000_000

const parse: (text: string) => Json = JSON.parse

/** JSON as it is copied out of a settings file or a README: with comments, trailing commas, a fence, or no outer braces. */
export function readPastedJson(text: string, thing: string): Json {
  if (text.length > MAX_CHARACTERS)
    throw new InputError(
      `The ${thing} has ${formatCount(text.length)} characters. The limit is ${formatCount(MAX_CHARACTERS)}.`,
    )
  // Indentation may hold a byte-order mark, or a web page's no-break spaces.
  const unfenced = text.replace(/^[ \t\u00a0\uFEFF]*(```\w*)?/gm, '')
  const bare = stripJsonComments(unfenced, { trailingCommas: true }).trimEnd().replace(/,$/, '')
  if (!bare.trim()) throw new InputError(`The ${thing} is empty. Paste its JSON.`)
  const json = bare.trimStart().startsWith('"') ? `{${bare}}` : bare
  const value = parseOrExplain(json, thing)
  if (isTooDeep(value)) throw tooDeep(`The ${thing}`)
  return value
}

function parseOrExplain(json: string, thing: string): Json {
  try {
    return parse(json)
  } catch (error) {
    // Node's message may quote the text, which may hold a key.
    const [, reason, position] = /^(.*?)(?:(?: in JSON)? at position (\d+)|, \.*"|$)/s.exec(messageOf(error)) ?? []
    const lineOf = (index: number) => ` at line ${json.slice(0, index).split('\n').length}`
    // Python writes these, and Node does not say where they are.
    const unwritable = !position && /[:,[] ?(NaN|Infinity)(?= ?[,\]}\r\n])/.exec(json)
    if (unwritable)
      throw new InputError(
        `The ${thing} has ${unwritable[1]}${lineOf(unwritable.index)}, which JSON does not allow. Write a number, or remove it.`,
      )
    const where = position ? lineOf(Number(position)) : ''
    throw new InputError(`The ${thing} is not valid JSON${where}: ${reason}. Check its quotes, commas and brackets.`)
  }
}
