import { camelCase, type Snippet, source } from '../../export/code/snippet'
import { COMMON_WORDS } from '../../tools/documents/rank'

export const RANK: Snippet = {
  data: () => ({ COMMON_WORDS: [...COMMON_WORDS].join(' ') }),
  python: source`
import re

def rank(items, query):
    """The items that share a word with the query, most shared first."""
    def words(item):
        text = item if isinstance(item, str) else " ".join(map(str, item.values()))
        return {word.removesuffix("s") for word in set(re.findall(r"[^\W_]{2,}", text.lower())) - set(COMMON_WORDS.split())}

    shared = lambda item: len(words(item) & words(query))
    return sorted(filter(shared, items), key=shared, reverse=True)`,
  typescript: source`
/** The items that share a word with the query, most shared first. */
function rank<Item extends string | object>(items: Item[], query: string): Item[] {
  function words(item: string | object) {
    const text = typeof item === "string" ? item : Object.values(item).join(" ")
    const all: string[] = text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? []
    return new Set(all.filter((word) => !COMMON_WORDS.split(" ").includes(word)).map((word) => word.replace(/s$/, "")))
  }
  const shared = (item: Item) => [...words(item)].filter((word) => words(query).has(word)).length
  return items.filter(shared).sort((a, b) => shared(b) - shared(a))
}`,
}

export const LOOK_UP: Snippet = {
  python: source`
def look_up(table, key, code):
    if key not in table:
        raise Failure(code, f"There is no {key}. Known: {', '.join(table)}.")
    return table[key]`,
  typescript: source`
function lookUp(table: Args, key: string, code: string) {
  if (!Object.hasOwn(table, key)) throw new Failure(code, \`There is no \${key}. Known: \${Object.keys(table).join(", ")}.\`)
  return table[key]
}`,
}

/** A tool that returns one expression of `args`. */
export const returning = (
  name: string,
  python: string,
  typescript: string,
): Pick<Snippet, 'python' | 'typescript'> => ({
  python: `def ${name}(args):\n    return ${python}`,
  typescript: `function ${camelCase(name)}(args: Args) {\n  return ${typescript}\n}`,
})
