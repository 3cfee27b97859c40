import { columnsOf } from './columns'
import { type JsonTree, readTrees } from './json-tree'

/** Of JSON inside a string inside JSON. */
const MOST_LAYERS = 4
/** In characters. A shorter string is easier read again than looked up. */
const SHORTEST_LABELLED = 200
/** Fewer escapes cost no more than the four added quotes. */
const FEWEST_ESCAPES = 5

const BREAKS_A_CELL = /^$|^\s|\s$|^#\d+=|[",[\]{}()\\\p{C}\p{Zl}\p{Zp}]/u
const LOOKS_LITERAL = /^(?:true|false|null|[+-]?[\d.]+(?:e[+-]?\d+)?)$/i
const NEEDS_ESCAPES = /"""|[^\P{Cc}\n\t]|\p{Cs}/u

const headingOf = (path: string[]): string =>
  path.map((key) => (/^[\p{L}\p{N}_$@-]+$/u.test(key) ? key : JSON.stringify(key))).join('.')

function quoted(text: string): string {
  const json = JSON.stringify(text)
  return json.length - text.length - 2 < FEWEST_ESCAPES || NEEDS_ESCAPES.test(text) ? json : `"""${text}"""`
}

function jsonIn(text: string, layer: number): JsonTree | undefined {
  const [tree, another] = (layer < MOST_LAYERS && text.includes('"') && readTrees(text)) || []
  return another ? undefined : tree
}

/** Writes trees once. A long string gets a label if it is among `repeated`; those found twice are given back. */
function writeTrees(trees: JsonTree[], repeated: ReadonlySet<string>) {
  const seen = new Map<string, number>()
  const twice = new Set<string>()
  let labels = 0

  function writeString(text: string, layer: number, isCell: boolean): string {
    const label = seen.get(text)
    if (label !== undefined) {
      twice.add(text)
      return `same(#${label})`
    }
    if (text.length >= SHORTEST_LABELLED) seen.set(text, repeated.has(text) ? ++labels : 0)
    const prefix = repeated.has(text) ? `#${labels}=` : ''
    const inner = jsonIn(text, layer)
    if (inner) return `${prefix}json(${write(inner, layer + 1)})`
    return prefix + (isCell && !BREAKS_A_CELL.test(text) && !LOOKS_LITERAL.test(text) ? text : quoted(text))
  }

  function writeTable(items: JsonTree[], layer: number): string | undefined {
    const columns = columnsOf(items)
    if (!columns) return undefined
    const cell = (tree: JsonTree | undefined) => (tree ? write(tree, layer, true) : '')
    const rows = items.map((_, row) => columns.map(({ cells }) => cell(cells[row])).join(','))
    return `[${items.length} rows:${columns.map(({ path }) => headingOf(path)).join(',')}\n${rows.join('\n')}]`
  }

  function write(tree: JsonTree, layer: number, isCell = false): string {
    switch (tree.kind) {
      case 'literal':
        return tree.text
      case 'string':
        return writeString(tree.text, layer, isCell)
      case 'list':
        return writeTable(tree.items, layer) ?? `[${tree.items.map((item) => write(item, layer)).join(',')}]`
      case 'object':
        return `{${tree.entries.map(([key, value]) => `${JSON.stringify(key)}:${write(value, layer)}`).join(',')}}`
    }
  }

  const table = writeTable(trees, 0)
  return { text: table ? `lines(${table})` : trees.map((tree) => write(tree, 0)).join('\n'), twice }
}

/**
 * The `compact` observation policy: the same JSON values in fewer characters, in the notation of
 * docs/reference/policies.md. Undefined for a text that is not JSON or would not get shorter.
 */
export function compact(text: string): string | undefined {
  const trees = readTrees(text)
  if (!trees) return undefined
  const first = writeTrees(trees, new Set())
  const written = first.twice.size === 0 ? first.text : writeTrees(trees, first.twice).text
  return written.length < text.length ? written : undefined
}
