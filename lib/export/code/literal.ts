import type { Json } from '../../base/content'
import type { Language } from './language'

/** Source code, which a literal holds as it stands. Every string beside it is quoted. */
export class Expression {
  constructor(readonly code: string) {}
}

export type Value = Json | Expression | Value[] | { [key: string]: Value | undefined }

const WIDTH = 110
/** A text of more lines is data that nobody reads here, and stays on one. */
const MOST_LINES = 40
const UNSEEN = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff]/gu
const PYTHON_WORDS: Record<string, string> = { true: 'True', false: 'False', null: 'None' }

/** Both languages read a JSON string as the same text. */
export const quoted = (text: string): string =>
  JSON.stringify(text).replace(UNSEEN, (unseen) => `\\u${unseen.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Nothing in the text can end the comment. */
export const comment = (text: string, language: Language): string =>
  `${language === 'python' ? '#' : '//'} ${text.replace(UNSEEN, ' ')}`.trimEnd()

function keyOf(key: string, language: Language): string {
  if (language === 'python') return quoted(key)
  // Only a computed key of this name makes a field.
  if (key === '__proto__') return `[${quoted(key)}]`
  return /^[a-z_]\w*$/i.test(key) ? key : quoted(key)
}

export function literal(value: Value, language: Language, indent = ''): string {
  const isPython = language === 'python'
  const inner = indent + (isPython ? '    ' : '  ')
  if (value instanceof Expression) return value.code.replaceAll('\n', `\n${indent}`)
  if (typeof value === 'string') {
    const lines = value.split(/(?<=\n)/).flatMap((line) => line.match(/.{70,100} (?=.{20})|.+/gsu) ?? [])
    if (lines.length < 2 || lines.length > MOST_LINES || value.length < WIDTH) return quoted(value)
    return `(\n${inner}${lines.map(quoted).join(`${isPython ? '' : ' +'}\n${inner}`)}\n${indent})`
  }
  if (value === null || typeof value !== 'object') return (isPython && PYTHON_WORDS[String(value)]) || String(value)

  const items = Array.isArray(value)
    ? value.map((item) => literal(item, language, inner))
    : Object.entries(value).flatMap(([key, item]) =>
        item === undefined ? [] : `${keyOf(key, language)}: ${literal(item, language, inner)}`,
      )
  const [open, close] = Array.isArray(value) ? '[]' : '{}'
  const line = items.join(', ')
  const pad = isPython || Array.isArray(value) || !line ? '' : ' '
  if (!line.includes('\n') && inner.length + line.length < WIDTH - 20) return open + pad + line + pad + close
  return `${open}\n${items.map((item) => `${inner}${item},\n`).join('')}${indent}${close}`
}

export const constant = (name: string, value: Value, language: Language): string =>
  `${language === 'python' ? '' : 'const '}${name} = ${literal(value, language)}`

export const variable = (name: string, language: Language): string =>
  language === 'python' ? `os.environ[${quoted(name)}]` : `variable(${quoted(name)})`
