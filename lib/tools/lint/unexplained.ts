import type { JsonObject } from '../../base/content'
import { descriptionOf } from '../schema/schema-form'
import type { Argument } from './arguments'
import type { Subject } from './rule'
import { resolved, schemaNodes } from './schema-nodes'
import { wordsOf } from './words'

/** Names that a description could only repeat. */
const PLAIN = /^(title|url|limit)$/

/** Its values, or the descriptions of its parts, say what an argument is. */
const speaksForItself = (schema: JsonObject, root: JsonObject) =>
  schemaNodes(schema).some((node) => {
    const part = resolved(node.schema, root)
    return descriptionOf(part).trim() || 'enum' in part || 'const' in part
  })

/** The names of the arguments that neither the schema nor the tool's description explains. */
export function unexplained({ description, args, parameters }: Subject): string[] {
  const byReference = new Map<string, boolean>()
  const speaks = ({ schema }: Argument) => {
    if (typeof schema.$ref !== 'string') return speaksForItself(schema, parameters)
    const answer = byReference.get(schema.$ref) ?? speaksForItself(schema, parameters)
    byReference.set(schema.$ref, answer)
    return answer
  }
  const bare = args.filter((argument) => !argument.prose && !speaks(argument))
  if (bare.length === 0) return []
  const told = wordsOf(description)
  const single = new Set(told)
  const said = ` ${told.join(' ')} `
  // "Retrieve a user" explains a required `user_id`. An optional one still needs to say what happens without it.
  const isSaid = ({ words, isRequired }: Argument) => {
    const phrase = isRequired ? words.replace(/ (id|name)$/, '') : words
    return PLAIN.test(words) || (phrase.split(' ').every((word) => single.has(word)) && said.includes(` ${phrase} `))
  }
  return bare.filter((argument) => !isSaid(argument)).map(({ name }) => name)
}
