import { isCallToolResult, McpServer, type ServerCapabilities } from '@modelcontextprotocol/server'
import type { Variant } from '../../scenario/variant'
import { otherRoutes } from './other-routes'
import type { Route } from './route'
import { toolRoutes } from './tool-routes'
import { Fields, type Upstream } from './upstream'
import type { Downstream } from './connect-upstream'

export const TOOLS_CHANGED = 'notifications/tools/list_changed'
const FEATURES = ['tools', 'prompts', 'resources', 'completions', 'logging'] as const

/** All that any of the servers can do, among what the proxy passes on. */
function capabilitiesOf(upstreams: readonly Upstream[]): ServerCapabilities {
  const joined = FEATURES.flatMap((feature) => {
    const given = upstreams.flatMap(({ capabilities }) =>
      capabilities[feature] ? [Fields.parse(capabilities[feature])] : [],
    )
    const abilities = given.flatMap((each) => Object.entries(each).filter(([, value]) => value))
    return given.length > 0 ? [[feature, Object.fromEntries(abilities)] as const] : []
  })
  return { tools: {}, ...Object.fromEntries(joined) }
}

function instructionsOf(upstreams: readonly Upstream[]): string | undefined {
  if (upstreams.length === 1) return upstreams[0]?.instructions
  const each = upstreams.flatMap(({ name, instructions }) => (instructions ? `# ${name}\n\n${instructions}` : []))
  return each.join('\n\n') || undefined
}

/** Several servers as one, under a variant. */
export function joinServers(
  upstreams: readonly Upstream[],
  variant: Variant,
  report: (error: unknown) => void,
  notify?: Downstream['notify'],
) {
  const capabilities = { ...capabilitiesOf(upstreams), ...(variant.defer && { tools: { listChanged: true } }) }
  const tools = toolRoutes(
    upstreams.filter(({ capabilities }) => capabilities.tools),
    variant,
    report,
    () => notify?.({ method: TOOLS_CHANGED }),
  )
  const others = otherRoutes(upstreams, report)
  const routes: Partial<Record<string, Record<string, Route>>> = { ...others.routes, tools: tools.routes }

  function newServer(version: string) {
    const { server } = new McpServer({ name: 'turnscope', version }, { instructions: instructionsOf(upstreams) })
    server.registerCapabilities(capabilities)
    for (const [method, route] of Object.keys(capabilities).flatMap((feature) => Object.entries(routes[feature] ?? {})))
      server.setRequestHandler(method, { params: Fields }, async (params, context) => {
        const result = await route(params, context)
        return method === 'tools/call' && isCallToolResult(result)
          ? server.projectCallToolResult(result, undefined)
          : result
      })
    return server
  }

  return { newServer, catalog: tools.catalog, forgetCatalog: tools.forgetCatalog, subscribe: others.subscribe }
}
