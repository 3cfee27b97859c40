import { addressOf, PROVIDERS } from '../models/providers'
import type { ModelChoice } from '../scenario/model'
import type { Scenario } from '../scenario/scenario'
import type { DefinedTool, McpServer } from '../scenario/tool'

/** Quoted as JSON wherever a space or an invisible character could hide something. */
const quoted = (word: string): string =>
  /^[\w@%+=:,./\\${}?&~-]+$/.test(word)
    ? word
    : JSON.stringify(word).replace(/\p{C}/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`)

const listed = (label: string, values: Record<string, string>): string =>
  Object.entries(values)
    .map(([name, value]) => `\n  ${label} ${quoted(name)}=${quoted(value)}`)
    .join('')

export function modelUses(choice: ModelChoice): string[] {
  const { baseUrl, label, wire } = PROVIDERS[choice.provider]
  const address = addressOf(choice)
  if (wire === 'scripted' || address === undefined || address === baseUrl) return []
  return [`Send the conversation, and your key for ${label} if there is one, to ${quoted(address)}`]
}

export function programUse({
  command,
  env,
  cwd,
}: {
  command: string[]
  env: Record<string, string>
  cwd?: string
}): string {
  const place = cwd === undefined ? '' : `\n  in ${quoted(cwd)}`
  return `Start the program ${command.map(quoted).join(' ')}${place}${listed('with', env)}`
}

export function serverUse(server: McpServer): string {
  if ('url' in server)
    return `Connect to the MCP server at ${quoted(server.url)}${listed('header', server.headers)}${listed('sign-in', server.oauth ?? {})}`
  return programUse({ ...server, command: [server.command, ...server.args] })
}

export const toolUses = ({ answer }: DefinedTool): string[] =>
  answer.kind === 'http'
    ? [`Send ${answer.method} requests to ${quoted(answer.url)}${listed('header', answer.headers)}`]
    : []

/** The exact commands and addresses in a scenario. None is used until the person has agreed to that very text. */
export const outsideUses = ({ model, cheaper, servers, tools }: Scenario): string[] => [
  ...new Set([
    ...modelUses(model),
    ...(cheaper ? modelUses(cheaper.model) : []),
    ...Object.values(servers).map(serverUse),
    ...tools.flatMap(toolUses),
  ]),
]
