import { groupBy, sumOf } from '../../../base/sum'
import type { CountedTool } from '../../../scenario/tool'
import type { Cause } from '../../../trace/listing/advice-rollup'
import { listedName } from '../../../trace/listing/listing'
import { toolTokens } from '../../framing/prompt'
import type { Ledger } from '../../ledger'
import { isAddedTool } from '../../../scenario/deferral'

export interface UnusedTools {
  cause: Cause
  /** Each tool's part of the catalog, from 0 to 1, and their sum. */
  shares: [tool: string, share: number][]
  share: number
}

/** Coding agents name a server's tool `mcp__SERVER__TOOL`. */
const serverOf = ({ name, source }: CountedTool) => source.server ?? /^mcp__(.+?)__/.exec(name)?.[1]

/** The tools of a ledger's catalog that are not among `called`, by server. */
export function unusedToolsOf({ first, framing, blocks }: Ledger, called: ReadonlySet<string>): UnusedTools[] {
  const unused = first.tools.filter((tool) => !called.has(tool.name) && !isAddedTool(tool) && !tool.deferred)
  const whole = Math.max(
    blocks[0]?.estimate ?? 0,
    sumOf(first.tools, (tool) => toolTokens(tool, framing)),
    1,
  )
  return [...groupBy(unused, serverOf)].map(([server, tools]) => {
    const shares = tools.map((tool): [string, number] => [listedName(tool.name), toolTokens(tool, framing) / whole])
    const cause: Cause = { kind: 'unused-tools', subject: server && listedName(server) }
    return { cause, shares, share: sumOf(shares, ([, share]) => share) }
  })
}
