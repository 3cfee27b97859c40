import { preview } from '../../base/format'
import type { JsonObject } from '../../base/content'
import type { Steps } from '../../cost/steps'
import type { ServerInstructions } from '../../scenario/setup'
import type { CountedTool } from '../../scenario/tool'
import { argumentsOf, type Argument } from './arguments'
import type { LintFinding, Problem } from './finding'
import { type SchemaNode, schemaNodes } from './schema-nodes'
import { isLatin, wordsOf } from './words'

/** A tool, with what several rules need worked out once. */
export interface Subject extends CountedTool {
  nameWords: string[]
  isLatin: boolean
  nodes: SchemaNode[]
  args: Argument[]
}

export const subjectOf = (tool: CountedTool): Subject => ({
  ...tool,
  nameWords: wordsOf(tool.name),
  isLatin: isLatin(tool.description),
  nodes: schemaNodes(tool.parameters),
  args: argumentsOf(tool),
})

type Found<T> = T | T[] | false | undefined

export type LintRule = Pick<LintFinding, 'severity' | 'about'> & { finds: string } & (
    | { check: (tool: Subject) => Found<Problem> }
    /** For what one tool cannot show. A problem of the whole catalog has a null tool. */
    | { checkCatalog: (tools: Subject[]) => Found<Problem & { tool: string | null }> }
    /** For what takes comparing tools with one another, which is long work in a large catalog. */
    | { checkPairs: (tools: Subject[]) => Steps<(Problem & { tool: string })[]> }
    | { checkInstructions: (instructions: ServerInstructions, tools: Subject[]) => Found<Problem> }
  )

export const quote = (text: string): string => `"${preview(text, 160)}"`
export const shown = (value: JsonObject[string] | undefined): string => preview(JSON.stringify(value) ?? 'nothing', 120)

export const listed = (names: readonly string[], most = 8): string =>
  names
    .slice(0, most)
    .map((name) => preview(name))
    .join(', ') + (names.length > most ? ` and ${names.length - most} more` : '')

/** A match with a few words on each side. */
export function around({ 0: found, index, input }: RegExpExecArray): string {
  const start = Math.max(0, index - 30)
  const end = index + found.length + 50
  return quote(`${start > 0 ? '…' : ''}${input.slice(start, end)}${end < input.length ? '…' : ''}`)
}
