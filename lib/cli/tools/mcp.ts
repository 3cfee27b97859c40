import { plural } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { secretsOf } from '../../engine/access'
import { withEngine } from '../../engine/engine'
import { parsePolicy } from '../../policies/policy'
import { builtinUpstream } from '../../proxy/mcp/builtin-upstream'
import { connectUpstream } from '../../proxy/mcp/connect-upstream'
import { serveMcp } from '../../proxy/mcp/serve-mcp'
import type { Upstream } from '../../proxy/mcp/upstream'
import { Scenario } from '../../scenario/scenario'
import { policyParts } from '../../scenario/tool-policies'
import { holdsDir } from '../../tools/config/server-folder'
import { agreeTo, loadScenario } from '../run'
import { applyFlags, type ScenarioFlags } from '../scenario-flags'
import { note } from '../terminal/printed'
import { type VariantFlags, variantFrom } from '../variant-flags'
import { type DeferFlags, deferFrom } from '../defer-flags'

export interface McpFlags
  extends VariantFlags, DeferFlags, Pick<ScenarioFlags, 'user' | 'mcp' | 'mcpConfig' | 'header' | 'env'> {
  trust?: boolean
}

/** The scenario's own policies are for its loop, so without a flag a client gets whole results. */
async function builtinsOf(name: string, user: string | undefined): Promise<Upstream> {
  const scenario = await withEngine((engine) => loadScenario(engine, name))
  const upstream = builtinUpstream({ ...scenario, user: user ?? scenario.user }, user !== undefined)
  if (!upstream) throw new InputError(`Scenario "${name}" has no built-in tools to serve. Try trip-cost.`)
  return upstream
}

/** Serves MCP servers, a scenario's built-in tools or both, until standard input ends. */
export async function mcpCommand(name: string | undefined, flags: McpFlags, version: string): Promise<void> {
  const { mcp, mcpConfig, header, env, user, trust } = flags
  const typed = (flags.policy ?? []).map(policyParts)
  if (typed.some(({ policy }) => parsePolicy(policy).kind === 'mask'))
    throw new InputError('mask changes what a model was sent earlier, which a server cannot do. Use another policy.')
  const filed = await variantFrom(flags, 'mcp')
  const variant = { ...filed, ...deferFrom(flags, filed) }
  const { scenario, access } = await applyFlags(Scenario.parse({}), { mcp, mcpConfig, header, env })
  const servers = variant.servers ?? scenario.servers
  if (variant.servers && (mcp ?? mcpConfig)) note("The variant's servers are served in place of those of the flags.")
  if (name === undefined && Object.keys(servers).length === 0)
    throw new InputError(
      'There is nothing to serve. Pass --mcp COMMAND or --mcp URL, or name a scenario such as trip-cost.',
    )
  const [unplaced] = Object.entries(servers).find(([, server]) => holdsDir(server)) ?? []
  if (unplaced !== undefined)
    throw new InputError(
      `MCP server "${unplaced}" names {dir}, which is an experiment's temporary folder. Write a real one.`,
    )
  if (name === undefined && user !== undefined)
    note("--user applies to a scenario's built-in tools, so it does nothing.")
  await agreeTo({ ...scenario, servers }, access, trust)
  const builtins = name === undefined ? [] : [await builtinsOf(name, user)]

  await serveMcp({
    variant,
    version,
    report: (problem) => note(messageOf(problem)),
    connect: (downstream, signal) => [
      ...builtins.map(async (upstream) => upstream),
      ...Object.entries(servers).map((server) =>
        connectUpstream(server, { secrets: secretsOf({ access }), version, signal }, downstream),
      ),
    ],
    onReady({ tools, strays }) {
      const mistyped = strays.find((stray) => typed.some(({ tool }) => tool?.trim() === stray))
      if (mistyped)
        throw new InputError(`--policy names "${mistyped}", which is not a tool here. Use the tool's original name.`)
      const unkept = strays.find((stray) => flags.keep?.includes(stray))
      if (unkept) throw new InputError(`--keep names "${unkept}", which is not a tool here. Correct or remove it.`)
      // One file may be written for an agent that has other servers too.
      if (strays.length > 0) note(`The variant names ${strays.join(', ')}, and there is no such tool here.`)
      const names = [name ?? [], Object.keys(servers)].flat().join(', ')
      const how = variant.defer ? ', behind a search,' : ''
      note(`Serving ${plural(tools.length, 'tool')} of ${names}${how} over MCP on standard input and output.`)
    },
  })
}
