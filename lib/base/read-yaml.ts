import { Composer, isAlias, isCollection, isNode, isPair, isScalar, Lexer, LineCounter, Parser } from 'yaml'
import { formatCount, preview } from './format'
import { InputError, messageOf } from './input-error'
import { isTooDeep, MAX_NESTING, tooDeep } from './nesting'

/** The library looks each one up among all that came before it. */
const MAX_ALIASES = 2000

type Refuse = (problem: string, offset?: number) => never

/** Without a byte-order mark, or the Markdown fence that it was copied in. Lines keep their numbers. */
const bare = (text: string) =>
  text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, '$1$2')

/** Slips that are hard to see, and that the library's words do not name. */
function slipIn(line: string): string | undefined {
  if (/^[ -]*\u00A0|:\u00A0/.test(line))
    return 'This line has a no-break space, as text from a web page may. Type a plain one'
  if (/^\s*\/[/*]/.test(line)) return 'A comment begins with #'
}

/** Gives up as soon as the nesting is too deep, where the library would read to the end first. */
function* tokensOf(text: string, lines: LineCounter, label: string) {
  const parser = new Parser(lines.addNewLine)
  lines.addNewLine(0)
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme)
    // The stack also holds the document and a scalar.
    if (parser.stack.length > MAX_NESTING + 2) throw tooDeep(label)
  }
  yield* parser.end()
}

/** About how many characters a document has once its aliases are written out. Also finds repeated keys, in linear time. */
function expandedSize(root: unknown, refuse: Refuse): number {
  const anchors = new Map<string, number>()
  let aliases = 0
  function sizeOf(node: unknown): number {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value)
    if (!isNode(node)) return 0
    if (isAlias(node)) {
      if (++aliases > MAX_ALIASES) refuse(`It has more than ${formatCount(MAX_ALIASES)} aliases`)
      const problem = `The alias *${preview(node.source)} needs a finished anchor above it; if it is text, put it in quotes`
      return anchors.get(node.source) ?? refuse(problem, node.range?.[0])
    }
    if (node.anchor) anchors.delete(node.anchor)
    // A value costs far more to copy and check than a character does.
    let size = isScalar(node) ? Math.max(10, String(node.value).length) : 10
    const keys = new Set<string>()
    for (const item of isCollection(node) ? node.items : []) {
      size += sizeOf(item)
      if (!isPair(item) || !isScalar(item.key) || typeof item.key.value === 'symbol') continue
      const key = String(item.key.value)
      if (keys.has(key)) refuse(`The key "${preview(key)}" is there twice`, item.key.range?.[0])
      if (key.startsWith('\u00A0')) refuse('A key begins with a no-break space', item.key.range?.[0])
      keys.add(key)
    }
    if (node.anchor) anchors.set(node.anchor, size)
    return size
  }
  const size = sizeOf(root)
  return aliases > 0 ? size : 0
}

/**
 * Reads a person's YAML or JSON into plain JSON values, or null if it is empty. The size limit holds for the text, and
 * again with its aliases written out.
 */
export function readYaml(text: string, label: string, maxMegabytes: number): unknown {
  const tooLarge = `${label} is larger than the ${maxMegabytes} MB that it may be`
  if (text.length > maxMegabytes * 1e6) throw new InputError(`${tooLarge}.`)
  const source = bare(text)
  const lines = new LineCounter()
  const refuse: Refuse = (problem, offset) => {
    const at = offset === undefined ? undefined : lines.linePos(offset)
    const place = at ? ` at line ${at.line}, column ${at.col}` : ''
    const slip = at && slipIn(source.slice(lines.lineStarts[at.line - 1], lines.lineStarts[at.line]))
    throw new InputError(`${label} is not valid YAML or JSON${place}: ${slip ?? problem}.`)
  }

  const composer = new Composer({ logLevel: 'error', merge: true, uniqueKeys: false })
  const documents = [...composer.compose(tokensOf(source, lines, label))]
  const [error] = documents.flatMap(({ errors }) => errors)
  if (error) refuse(preview(error.message, 200), error.pos[0])
  // A closing `---` begins an empty document.
  const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null)
  if (second) refuse('A second document begins here, and a file may hold only one', second.range[0])
  if (!document) return null
  if (expandedSize(document.contents, refuse) > maxMegabytes * 1e6)
    throw new InputError(`${tooLarge}, once its aliases are written out.`)

  try {
    const data: unknown = document.toJS({ maxAliasCount: -1 })
    if (isTooDeep(data)) throw tooDeep(label)
    // No two places share one object, and a tagged value such as a date is what JSON makes of it.
    return JSON.parse(JSON.stringify(data))
  } catch (error) {
    if (error instanceof InputError) throw error
    return refuse(messageOf(error))
  }
}

/** A key with nothing after it is a setting left out. Below `depth` levels of keys, null is a value like any other. */
export function withoutEmptyKeys(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null || depth === 0) return value
  if (Array.isArray(value)) return value.map((item) => withoutEmptyKeys(item, depth))
  const given = Object.entries(value).filter(([, inner]) => inner !== null)
  return Object.fromEntries(given.map(([key, inner]) => [key, withoutEmptyKeys(inner, depth - 1)]))
}
