import { type JsonObject, listOf } from '../../base/content'
import type { ToolContract } from '../../scenario/tool'
import { propertiesOf } from '../catalog'
import { descriptionOf } from '../schema/schema-form'
import { resolved } from './schema-nodes'
import { MOST_READ, wordsOf } from './words'

export interface Argument {
  name: string
  /** The words of its name, joined by spaces. */
  words: string
  schema: JsonObject
  isRequired: boolean
  /** Its own description, or else its line in the tool's, as a Python docstring has. */
  prose: string
}

/** The lines of a text that read `name: words` or `- name (type): words`. */
export function namedLines(text: string): Map<string, string> {
  const lines = text.slice(0, MOST_READ).matchAll(/^[ \t]*(?:[-*] )?`?(\w+)`?(?: \([^)\n]{0,60}\))?: +(.+)/gm)
  return new Map([...lines].map(([, name = '', words = '']) => [name, words]))
}

/** The top-level arguments that a model fills in. An identity argument is written by the loop. */
export function argumentsOf({ description, parameters, identity }: ToolContract): Argument[] {
  const root = resolved(parameters, parameters)
  const required = new Set(listOf(root.required))
  const lines = namedLines(description)
  return Object.entries(propertiesOf(root))
    .filter(([name]) => !Object.hasOwn(identity, name))
    .map(([name, given]) => {
      const schema = resolved(given, parameters)
      const prose =
        descriptionOf(schema)
          .slice(0, MOST_READ / 2)
          .trim() ||
        (lines.get(name) ?? '')
      return { name, words: wordsOf(name).join(' '), schema, isRequired: required.has(name), prose }
    })
}
