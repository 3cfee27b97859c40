import { z } from 'zod'

const SlotKind = z.enum([
  'number',
  'count',
  'money',
  'digits',
  'fraction',
  'sum',
  'name',
  'ticker',
  'id',
  'path',
  'day',
])
export type SlotKind = z.infer<typeof SlotKind>

/** A sentence template, parsed: any one of its sequences. */
export type Template = TemplatePart[][]
export type TemplatePart =
  | { type: 'word'; text: string }
  | { type: 'choice'; of: Template }
  | { type: 'slot'; name: string; kind: SlotKind }
  | { type: 'value'; name: string; value: string }
  | { type: 'phrase'; name: string }

function slotOf(token: string): TemplatePart {
  const [, name = '', sign, rest = ''] = /^\{(\w+)([:=])(.+)\}$/.exec(token) ?? []
  if (sign === '=') return { type: 'value', name, value: rest }
  const { data: kind } = SlotKind.safeParse(rest)
  if (!kind)
    throw new Error(`${token} is not {NAME=VALUE} or {NAME:KIND}. The kinds are ${SlotKind.options.join(', ')}`)
  return { type: 'slot', name, kind }
}

function phraseOf(token: string, phrases: Record<string, string>): TemplatePart {
  const name = token.slice(1, -1)
  if (name !== 'what' && !Object.hasOwn(phrases, name)) throw new Error(`the topic has no phrase ${token}`)
  return { type: 'phrase', name }
}

/** Reads a template such as `(pay|send) {to:name} {amount:money} [now]`. */
export function parseWording(source: string, phrases: Record<string, string> = {}): Template {
  const tokens = source.match(/\{[^{}]*\}|[()[\]|{}]|[^\s()[\]|{}]+/g) ?? []
  function until(end: string | undefined): Template {
    const sequences: Template = [[]]
    const add = (part: TemplatePart) => sequences.at(-1)?.push(part)
    for (let token = tokens.shift(); token !== end; token = tokens.shift()) {
      if (token === undefined || ')]}'.includes(token)) throw new Error('its brackets do not pair up')
      if (token === '|') sequences.push([])
      else if (token === '(') add({ type: 'choice', of: until(')') })
      else if (token === '[') add({ type: 'choice', of: [...until(']'), []] })
      else if (/^<\w+>$/.test(token)) add(phraseOf(token, phrases))
      else add(token.startsWith('{') ? slotOf(token) : { type: 'word', text: token.toLowerCase() })
    }
    return sequences
  }
  return until(undefined)
}
