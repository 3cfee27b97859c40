import { MAX_NESTING } from '../../base/nesting'

/** JSON with all that `JSON.parse` drops: a number's digits, the order of keys, and a key that is there twice. */
export type JsonTree =
  | { kind: 'literal'; text: string }
  | { kind: 'string'; text: string }
  | { kind: 'list'; items: JsonTree[] }
  | { kind: 'object'; entries: Entry[] }
export type Entry = [key: string, value: JsonTree]

const TOKEN = /[ \t\r\n,:]*("[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[\w.+-]+)/y

/** The objects, lists or strings that a text holds one after another. Undefined if it holds anything else. */
export function readTrees(given: string): JsonTree[] | undefined {
  const text = given.trim()
  if (!/^[[{"]/.test(text) || !/[\]}"]$/.test(text)) return undefined
  let at = 0

  function next(): string {
    TOKEN.lastIndex = at
    const token = TOKEN.exec(text)?.[1]
    if (token === undefined) throw new SyntaxError('Not JSON')
    at = TOKEN.lastIndex
    return token
  }

  function tree(first: string, depth: number): JsonTree {
    if (depth > MAX_NESTING) throw new RangeError('Too deep')
    if (first === '[') {
      const items: JsonTree[] = []
      for (let token = next(); token !== ']'; token = next()) items.push(tree(token, depth + 1))
      return { kind: 'list', items }
    }
    if (first === '{') {
      const entries: Entry[] = []
      for (let key = next(); key !== '}'; key = next()) entries.push([JSON.parse(key), tree(next(), depth + 1)])
      return { kind: 'object', entries }
    }
    return first.startsWith('"') ? { kind: 'string', text: JSON.parse(first) } : { kind: 'literal', text: first }
  }

  const trees: JsonTree[] = []
  try {
    while (at < text.length) {
      const start = at
      trees.push(tree(next(), 0))
      // The reader above skips commas and colons, so the real parser judges the syntax.
      JSON.parse(text.slice(start, at))
    }
  } catch {
    return undefined
  }
  return trees.length === 1 || trees.every(({ kind }) => kind === 'object' || kind === 'list') ? trees : undefined
}
