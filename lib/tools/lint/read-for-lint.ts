import { countTokens } from '../../cost/count-tokens'
import { isJsonObject, type Json } from '../../trace/content'
import { DEFAULT_TERMS, type CountedTool } from '../../trace/setup/tool'
import { toolsIn } from '../../trace/tool-json'
import { catalogIn } from '../catalog-file'
import { readPastedJson } from '../pasted-json'

/** In characters: a thousand real tools, indented. */
const MOST_COUNTED = 4_000_000
const UNBROKEN = /(?<![\p{L}\p{M}])[\p{L}\p{M}]{256}|(?<![^\p{L}\p{N}])[^\p{L}\p{N}]{256}/u

/** The tokenizer takes seconds over a huge file or over very long words, so those are reckoned at four bytes a token. */
const tokensOf = (json: string, fileLength: number) =>
  fileLength > MOST_COUNTED || UNBROKEN.test(json) ? Math.round(Buffer.byteLength(json) / 4) : countTokens(json)

const saysReadOnly = (entry: Json | undefined) =>
  isJsonObject(entry) && isJsonObject(entry.annotations) && entry.annotations.readOnlyHint === true

/** A catalog file's tools as their server would list them. To be run, they are all read-only, which would hide what each declares. */
export function readForLint(text: string): CountedTool[] {
  const json = readPastedJson(text, 'catalog')
  const entries = toolsIn(json)
  return catalogIn(json).map(({ name, description, parameters }, index) => ({
    ...DEFAULT_TERMS,
    name,
    description,
    parameters,
    ...(saysReadOnly(entries[index]) && { effect: 'read-only' }),
    source: { kind: 'mcp', name },
    tokens: tokensOf(JSON.stringify({ name, description, parameters }), text.length),
  }))
}
