import { policyOf } from '../scenario/tool-policies'
import type { Scenario } from '../scenario/scenario'
import type { ToolContract } from '../scenario/tool'
import { DEFAULT_TERMS } from '../scenario/default-terms'

export const WINDOW_TOOL = 'read_result'

export const isWindowTool = (tool: ToolContract | undefined): boolean => tool?.source.kind === 'window'

export const needsWindowTool = (tools: readonly ToolContract[], scenario: Scenario): boolean =>
  tools.some((tool) => policyOf(scenario, tool).kind === 'window')

/** A name for an added tool that no tool of the catalog has, or had. */
export function freeToolName(wanted: string, catalog: readonly ToolContract[]): string {
  const taken = new Set(catalog.flatMap((tool) => [tool.name, tool.source.name]))
  let name = wanted
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`
  return name
}

/** The tool that `window` adds to a catalog, under a name that is still free. Whoever applies the policy answers it. */
export function windowTool(catalog: readonly ToolContract[]): ToolContract {
  const name = freeToolName(WINDOW_TOOL, catalog)
  return {
    ...DEFAULT_TERMS,
    name,
    description: 'Search a long tool result that was shown only in part, or read another page of it.',
    parameters: {
      type: 'object',
      properties: {
        // Without the pattern, a small model often gives a value from the page.
        result: { type: 'string', description: 'The handle in its note: r and digits', pattern: '^r[0-9]+$' },
        search: { type: 'string', description: 'Words to find' },
        page: { type: 'integer', description: 'The page to read, or to search from' },
      },
      required: ['result'],
    },
    effect: 'read-only',
    source: { kind: 'window', name, hashesHandles: true },
  }
}
