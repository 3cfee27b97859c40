import { isJsonObject, type Json, type JsonObject, listOf } from '@/lib/base/content'
import { COMMAND_NAMES, commandOf, isPatch, pathOf, plainName } from '@/lib/trace/words/main-argument'

export type ArgumentPart =
  | { kind: 'command' | 'patch' | 'source'; text: string }
  | { kind: 'edit'; before: string; after: string }

const BEFORE = ['oldstring', 'oldstr', 'oldtext', 'search']
const AFTER = ['newstring', 'newstr', 'newtext', 'replace']
const FILE_TEXT = ['content', 'contents', 'filetext', 'newsource', 'text']
/** Cline and Aider write an edit as a block with these markers. */
const BLOCK = /^[-<]{3,} SEARCH\r?\n([^]*?)^={3,}\r?\n([^]*?)^[+>]{3,} REPLACE/gm

function editOf(args: JsonObject): { part: ArgumentPart; keys: string[] } | undefined {
  const entryOf = (names: string[]) => Object.entries(args).find(([key]) => names.includes(plainName(key))) ?? []
  const [oldKey = '', before] = entryOf(BEFORE)
  const [newKey = '', after] = entryOf(AFTER)
  if (typeof before !== 'string' || typeof after !== 'string') return undefined
  return { part: { kind: 'edit', before, after }, keys: [oldKey, newKey] }
}

function partsIn(args: JsonObject, key: string, value: Json): ArgumentPart[] {
  const name = plainName(key)
  const patch = [value].flat().find(isPatch)
  if (patch && !COMMAND_NAMES.includes(name)) return [{ kind: 'patch', text: patch }]
  if (COMMAND_NAMES.includes(name)) {
    const text = patch ?? commandOf(args)
    return text ? [{ kind: patch ? 'patch' : 'command', text }] : []
  }
  if (name === 'edits') {
    const edits = listOf(value).map((edit) => (isJsonObject(edit) ? editOf(edit)?.part : undefined))
    return edits.every((edit) => edit !== undefined) ? edits : []
  }
  if (typeof value !== 'string') return []
  if (name === 'diff' || name === 'patch') {
    const blocks = Array.from(value.matchAll(BLOCK), ([, before = '', after = '']): ArgumentPart => ({
      kind: 'edit',
      before: before.trimEnd(),
      after: after.trimEnd(),
    }))
    return blocks.length > 0 ? blocks : [{ kind: 'patch', text: value }]
  }
  const isSource = FILE_TEXT.includes(name) ? pathOf(args) : name === 'code' && value.includes('\n')
  return isSource ? [{ kind: 'source', text: value }] : []
}

/** The arguments that are a command, an edit or a file's text, and the `rest`. */
export function argumentParts(args: JsonObject): { parts: ArgumentPart[]; rest: JsonObject } {
  const edit = editOf(args)
  const others = Object.entries(args)
    .filter(([key]) => !edit?.keys.includes(key))
    .map(([key, value]) => ({ key, value, parts: partsIn(args, key, value) }))
  return {
    parts: [...(edit ? [edit.part] : []), ...others.flatMap(({ parts }) => parts)],
    rest: Object.fromEntries(others.filter(({ parts }) => parts.length === 0).map(({ key, value }) => [key, value])),
  }
}
