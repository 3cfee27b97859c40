import manifest from '../../../package.json'
import type { McpServer } from '../../scenario/tool'
import { createMcpPool, type McpPool } from '../../tools/mcp/pool'

/** A pool that starts its own copy of each program, with `dir` for `{dir}`. Remote servers keep their shared sign-in. */
export function ownServers(shared: McpPool, cwd: string, dir: string): McpPool {
  const own = createMcpPool({ cwd, dir, version: manifest.version })
  const poolOf = (server: McpServer) => ('url' in server ? shared : own)
  return {
    ...own,
    status: (name, server) => poolOf(server).status(name, server),
    tools: (name, server, secrets) => poolOf(server).tools(name, server, secrets),
  }
}
