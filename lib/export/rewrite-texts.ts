import { parseJson } from '../base/json-path'

export type TextRewriter = (text: string) => string

/** The keys under which events and scenarios hold what someone wrote. Ids, names and hashes are under none of them. */
const WORDS = new Set(
  'text detail note message system description samples around derivation script code faults raw parameters link'.split(
    ' ',
  ),
)
/** The same for data, in which a number can be private too. */
const DATA = new Set(['args', 'result', 'value'])
const STRUCTURE = new Set(['type', 'kind', 'mediaType', 'base64'])

type Within = 'structure' | 'words' | 'data'

function withinKey(key: string, within: Within, owner: object): Within {
  const isState = key === 'change' && 'type' in owner && owner.type === 'call-ended'
  if (DATA.has(key) || isState || within === 'data') return 'data'
  return WORDS.has(key) ? 'words' : within
}

/** Arguments stay one JSON value, so that the call can still be read. */
function rewriteArgs(rawArgs: string, rewrite: TextRewriter): string {
  const args = parseJson(rawArgs)
  if (!args) return rewrite(rawArgs)
  const rewritten = rewriteTexts(args, rewrite, 'data')
  return rewritten === args ? rewrite(rawArgs) : JSON.stringify(rewritten)
}

/** Rewrites each text of an event or a scenario. Whatever stays the same is returned as the same reference. */
export function rewriteTexts<T>(node: T, rewrite: TextRewriter, within?: Within): T
export function rewriteTexts(node: unknown, rewrite: TextRewriter, within: Within = 'structure'): unknown {
  if (typeof node === 'string') return within === 'structure' ? node : rewrite(node)
  if (typeof node === 'number' && within === 'data') {
    const rewritten = rewrite(String(node))
    return rewritten === String(node) ? node : rewritten
  }
  if (typeof node !== 'object' || node === null) return node

  const before: [string, unknown][] = Object.entries(node)
  const after = before.map(([key, child]) => {
    if (typeof child === 'string' && STRUCTURE.has(key)) return child
    if (typeof child === 'string' && key === 'rawArgs') return rewriteArgs(child, rewrite)
    return rewriteTexts(child, rewrite, withinKey(key, within, node))
  })
  if (before.every(([, child], index) => Object.is(child, after[index]))) return node
  if (Array.isArray(node)) return after
  // A reply's signatures covered the old text, and may hold it.
  const entries = before.map(([key], index) => [key, after[index]])
  return Object.fromEntries(entries.filter(([key]) => key !== 'meta' || within === 'data'))
}
