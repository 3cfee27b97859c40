import type { Scenario } from '../../scenario/scenario'
import type { ServerInstructions } from '../../scenario/setup'
import type { ToolContract } from '../../scenario/tool'
import type { McpPool } from './pool'

export type Instructions = Omit<ServerInstructions, 'tokens'>

/** What a scenario's servers said when they were connected. It starts none. */
export const instructionsOf = (pool: McpPool, { servers }: Pick<Scenario, 'servers'>): Instructions[] =>
  Object.entries(servers).flatMap(([server, config]) => {
    const text = pool.status(server, config).instructions?.trim()
    return text ? { server, text } : []
  })

/** Those that are not switched off, of the servers that have a tool among `tools`. */
export const sentInstructions = (
  given: readonly Instructions[],
  scenario: Scenario,
  tools: readonly ToolContract[],
): Instructions[] =>
  given.filter(
    ({ server }) =>
      !scenario.instructions?.off.includes(server) && tools.some(({ source }) => source.server === server),
  )

/** The heading tells the model whose words these are. */
export const instructionsBlock = ({ server, text }: Instructions): string =>
  `# Instructions from the MCP server ${JSON.stringify(server)}\n\n${text}`

/** A prompt that was taken from a run has them already. */
export function withInstructions(prompt: string, instructions: readonly Instructions[] = []): string {
  const blocks = instructions.map(instructionsBlock).filter((block) => !prompt.includes(block))
  return [prompt, ...blocks].filter(Boolean).join('\n\n')
}
