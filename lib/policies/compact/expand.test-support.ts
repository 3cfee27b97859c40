// Reads the notation of `compact` as the manual gives it, and shares no code with the writer.

/** Plain JSON or the compact notation, as minified JSON that keeps digits, key order and repeated keys. */
export function expand(text: string): string[] {
  let at = 0
  const labelled = new Map()
  const take = (pattern) => {
    const sticky = new RegExp(pattern.source, 'sy')
    sticky.lastIndex = at
    const match = sticky.exec(text)
    if (match) at = sticky.lastIndex
    return match
  }
  const need = (pattern) => take(pattern) ?? fail(pattern)
  const fail = (wanted): never => {
    throw new Error(`Expected ${wanted} at ${at} of ${text}`)
  }
  const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/
  const NUMBER = /^(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)$/
  const separated = (read) => {
    const all = [read()]
    while (take(/,/)) all.push(read())
    return all
  }

  const objectOf = (fields) => {
    const keys = [...new Set(fields.map(([[key]]) => key))]
    const valueOf = (key) => {
      const own = fields.filter(([[first]]) => first === key)
      return own[0][0].length === 1 ? own[0][1] : objectOf(own.map(([path, cell]) => [path.slice(1), cell]))
    }
    return `{${keys.map((key) => `${JSON.stringify(key)}:${valueOf(key)}`).join(',')}}`
  }

  function rows(count) {
    const key = () => (text[at] === '"' ? JSON.parse(need(STRING)[0]) : need(/[^.,\n]+/)[0])
    const paths = separated(() => {
      const path = [key()]
      while (take(/\./)) path.push(key())
      return path
    })
    const objects = Array.from({ length: count }, () => {
      need(/\n/)
      const cells = separated(() => (/[,\n\]]/.test(text[at]) ? undefined : value(true)))
      if (cells.length !== paths.length) fail('a full row')
      return objectOf(paths.map((path, column) => [path, cells[column]]).filter(([, cell]) => cell !== undefined))
    })
    need(/\]/)
    return objects
  }

  function until(end, read) {
    if (take(new RegExp(`\\s*${end}`))) return ''
    const all = separated(read)
    need(new RegExp(`\\s*${end}`))
    return all.join(',')
  }

  function value(isCell = false) {
    take(/\s*/)
    let match
    if ((match = take(/#(\d+)=/))) return labelled.set(match[1], value(isCell)).get(match[1])
    if ((match = take(/same\(#(\d+)\)/))) return labelled.get(match[1]) ?? fail('a known label')
    if (take(/json\(/)) return [`json(${value()})`, need(/\)/)][0]
    if ((match = take(/"""(.*?)"""(?!")/))) return stringOf(match[1])
    if ((match = take(STRING))) return stringOf(JSON.parse(match[0]))
    if ((match = take(/\[(\d+) rows:/))) return `[${rows(Number(match[1])).join(',')}]`
    if (take(/\[/)) return `[${until('\\]', () => [value(), take(/\s*/)][0])}]`
    const entry = () => {
      take(/\s*/)
      const key = JSON.stringify(JSON.parse(need(STRING)[0]))
      need(/\s*:/)
      return [`${key}:${value()}`, take(/\s*/)][0]
    }
    if (take(/\{/)) return `{${until('\\}', entry)}}`
    const [word] = need(isCell ? /[^,\n\]]+/ : /[\w.+-]+/)
    return NUMBER.test(word) ? word : isCell ? JSON.stringify(word) : fail('a literal')
  }

  const table = take(/lines\(\[(\d+) rows:/)
  if (table) return [rows(Number(table[1])), need(/\)$/)][0]
  const values = []
  while (!take(/\s*$/)) values.push(value())
  return values
}

/** A string that holds JSON stays a string, and only the spaces between its values are let go. */
function stringOf(text: string): string {
  try {
    if (text.includes('"') && JSON.parse(text.trim()) !== undefined) return `json(${expand(text)[0]})`
  } catch {}
  return JSON.stringify(text)
}
