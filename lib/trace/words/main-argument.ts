import { isJsonObject, type Json, type JsonObject, listOf, written } from '../../base/content'
import { plural, preview } from '../../base/format'

export interface MainArgument {
  kind: 'command' | 'path' | 'text'
  /** Whole, so it may be long and have many lines. Empty for a call with no arguments. */
  text: string
}

/** Agents spell one name in several ways, such as `file_path` and `filePath`. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

export const COMMAND_NAMES = ['command', 'cmd', 'commands', 'keystrokes']
const PATH_NAMES = ['filepath', 'absolutepath', 'targetfile', 'notebookpath', 'filename', 'path', 'paths', 'files']
const SEARCH_NAMES = ['pattern', 'regex', 'query', 'queries']
const LIST_NAMES = ['todos', 'plan', 'questions']

/** The lines of an `apply_patch` call that name a file. */
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm

/** The script of `bash -lc SCRIPT`, or else the words. */
function commandLine(words: string[]): string {
  const [shell = '', flag = '', script] = words
  const isWrapped = words.length === 3 && /(sh|cmd)(\.exe)?$/i.test(shell) && /^(-l?c|-command|\/c)$/i.test(flag)
  return isWrapped && script ? script : words.map((word) => (/\s/.test(word) ? JSON.stringify(word) : word)).join(' ')
}

/** The shell command that a call runs. An editor tool's `command` is one word beside a path, and is not one. */
export function commandOf(args: JsonObject): string | undefined {
  const [name, value] = Object.entries(args).find(([key]) => COMMAND_NAMES.includes(plainName(key))) ?? []
  if (Array.isArray(value)) return name === 'commands' ? value.map(written).join('\n') : commandLine(value.map(written))
  return typeof value === 'string' && !(/^\w+$/.test(value) && pathOf(args)) ? value : undefined
}

function textNamed(args: JsonObject, names: readonly string[]): string | undefined {
  const values = new Map(Object.entries(args).map(([key, value]) => [plainName(key), value]))
  const textOf = (value: Json | undefined): string =>
    Array.isArray(value) ? value.map(textOf).join(', ') : isJsonObject(value) ? (pathOf(value) ?? '') : written(value)
  return names.map((name) => textOf(values.get(name))).find(Boolean)
}

export const pathOf = (args: JsonObject): string | undefined => textNamed(args, PATH_NAMES)

export const isPatch = (value: Json): value is string => typeof value === 'string' && /\*\*\* Begin Patch$/m.test(value)

/** A to-do list reads as the item in hand, and a list of questions as its first. */
function listLine(args: JsonObject): string | undefined {
  const items = LIST_NAMES.flatMap((name) => listOf(args[name])).filter(isJsonObject)
  const item =
    items.find(({ status }) => status === 'in_progress') ?? items.find(({ status }) => status !== 'completed')
  if (items.length === 0) return undefined
  return item ? textNamed(item, ['content', 'step', 'question']) : `${plural(items.length, 'item')} done`
}

/**
 * The argument that tells a call from others to the same tool. It goes by the arguments' names, so it also serves tools
 * that it has never seen. Where no name stands out, it is all the values. `raw` serves if they are not a JSON object.
 */
export function mainArgument(args: JsonObject | null, raw = ''): MainArgument {
  const values = args ? Object.values(args) : [raw]
  const patch = values.flat().find(isPatch) ?? ''
  const patched = Array.from(patch.matchAll(PATCHED_FILE), ([, path]) => path).join(', ')
  if (patched) return { kind: 'path', text: patched }
  if (!args) return { kind: 'text', text: raw }
  if (isJsonObject(args.kwargs) && Array.isArray(args.args))
    return mainArgument({ ...Object.fromEntries(args.args.entries()), ...args.kwargs })

  const command = commandOf(args) ?? textNamed(args, ['code'])?.match(/^.*\n[^]*/)?.[0]
  if (command) return { kind: 'command', text: command }
  const search = textNamed(args, SEARCH_NAMES)
  const path = pathOf(args)
  if (search) return { kind: 'text', text: path && path !== '.' ? `${search} in ${path}` : search }
  if (path) return { kind: 'path', text: path }
  const task = 'prompt' in args ? textNamed(args, ['description']) : undefined
  const text = textNamed(args, ['url', 'urls', 'uri']) ?? task ?? listLine(args) ?? values.map(written).join(', ')
  return { kind: 'text', text }
}

/** The main argument on one line. A long path keeps its end. */
export function argumentLine(args: JsonObject | null, raw = '', length = 80): string {
  const { kind, text } = mainArgument(args, raw)
  if (kind !== 'path' || text.length <= length) return preview(text, length)
  return `…${preview(text.slice(1 - length).replace(/^[^/\\]*(?=[/\\])|^[\udc00-\udfff]/, ''), length)}`
}
