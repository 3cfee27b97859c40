import { isStandIn } from '../../scenario/model'
import { toolReferences } from '../../tools/config/secret-references'
import { definedTool } from '../../tools/defined-tool'
import { requireConsent, secretsOf } from '../access'
import type { RequestContext } from '../engine'
import { type Gate, openedServer } from '../gate/gate'
import type { Caller } from '../team/caller'
import { refuse } from './granting'
import { grantsOf } from './grants'
import { grantedHeaders, isPersonalTool, requireTools } from './listed-addresses'
import { grantedModel, grantedModelIds, listedModel } from './listed-models'
import { isPersonalServer, ownReferences, permitFor } from './listed-servers'
import { signedIn, withRealIdentity } from './real-identity'
import { waivedApprovals } from './waived-approvals'

const machine = (): never =>
  refuse(
    "A team server runs no experiment's commands, and starts no servers for a single attempt. Run it on your own machine with turnscope compare, and set TURNSCOPE_SERVER to keep its results here.",
  )

/** On a team server: only what an admin has listed for the project, whoever asks and whatever they agree to. */
export async function teamGate(context: RequestContext, caller: Caller): Promise<Gate> {
  const granting = { context, caller, grants: await grantsOf(context, caller) }
  const { spend } = await context.storage.team()
  const own = secretsOf(context)
  return {
    require(...uses) {
      if (uses.some(({ programs = [] }) => programs.length > 0)) machine()
      for (const { models = [], servers = [] } of uses) {
        for (const choice of models) if (!isStandIn(choice)) listedModel(granting, choice)
        for (const server of servers) permitFor(granting, server)
      }
      requireTools(
        granting,
        uses.flatMap(({ tools = [] }) => tools),
      )
    },
    model: (choice) => grantedModel(granting, spend, choice),
    listModels: (choice, signal) => grantedModelIds(granting, choice, signal),
    server(name, server) {
      const opened = openedServer(context.pool, name, server, permitFor(granting, server))
      const tools = async () => (await opened.tools()).map((tool) => withRealIdentity(granting, server, tool))
      return { ...opened, tools }
    },
    tool: (definition) =>
      definedTool(definition, own, (url, headers) => {
        requireTools(granting, [definition])
        return grantedHeaders(granting, url, headers)
      }),
    missingSecrets({ servers, tools }) {
      const ofServers = Object.values(servers).flatMap((server) => ownReferences(granting, server))
      return [...new Set([...ofServers, ...tools.flatMap(toolReferences)])].filter((name) => !own(name))
    },
    personalTools: ({ servers, tools }) => [
      ...Object.entries(servers).flatMap(([name, server]) => (isPersonalServer(granting, server) ? name : [])),
      ...tools.filter((tool) => isPersonalTool(granting, tool)).map(({ name }) => name),
    ],
    signedIn: (scenario) => signedIn(granting, scenario),
    requireWaivers: (scenario, contracts) =>
      requireConsent(waivedApprovals(granting, scenario, contracts), context.access),
    headersFor: (url, headers) => grantedHeaders(granting, url, headers),
    machine,
  }
}
