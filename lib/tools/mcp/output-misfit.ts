import type { CallToolResult } from '@modelcontextprotocol/client'
import { messageOf } from '../../base/input-error'
import { schemaProblems } from '../schema/schema-problems'
import type { ServerLog } from './server-log'
import type { ListedTool } from './status'

/** How a result breaks its tool's output schema, if it does. */
export function outputMisfit(
  { name, outputSchema }: ListedTool,
  { structuredContent, isError }: CallToolResult,
  log: ServerLog,
): string | undefined {
  if (!outputSchema || isError) return undefined
  if (structuredContent === undefined) return `${name} has an output schema, but returned no structured content.`
  try {
    const problems = schemaProblems(outputSchema, structuredContent, 'the result')
    return problems && `The structured content does not match the output schema of ${name}: ${problems}.`
  } catch (error) {
    // The tool has run, so its result is worth more than the check.
    log.add('note', `The output schema of ${name} could not be checked: ${messageOf(error)}`)
    return undefined
  }
}
