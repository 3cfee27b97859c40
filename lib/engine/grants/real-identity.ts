import { Person } from '../../scenario/person'
import type { Scenario } from '../../scenario/scenario'
import type { McpServer } from '../../scenario/tool'
import { offeredArguments } from '../../tools/catalog'
import { errorResult, type Tool } from '../../tools/tool'
import { userOf } from '../team/caller'
import type { Granting } from './granting'
import { grantFor } from './listed-servers'

const identityArgsOf = (granting: Granting, server: McpServer) => grantFor(granting, server)?.identityArgs ?? []

/** Whether a listed server or address could be told who is asking. A made-up person is only for made-up tools. */
function tellsOutside(granting: Granting, { servers, tools, overrides, identityArgs }: Scenario): boolean {
  const listed = Object.values(servers)
  const requests = tools.filter(({ answer }) => answer.kind === 'http')
  const carriers = [
    ...identityArgs,
    ...listed.flatMap((server) => identityArgsOf(granting, server)),
    ...[...requests, ...Object.values(overrides)].flatMap(({ identity = {} }) => Object.keys(identity)),
  ]
  return listed.length + requests.length > 0 && carriers.length > 0
}

/** The caller's entry in `people` keeps only its segment and private text. */
export function signedIn(granting: Granting, scenario: Scenario): Scenario {
  if (scenario.identity !== 'sign-in' && !tellsOutside(granting, scenario)) return scenario
  const { person, project, role } = granting.caller
  const user = userOf(granting.caller)
  const written = scenario.people.find(({ id }) => id === user)
  const own = Person.parse({ ...written, id: user, name: person.name, tenant: project.name, role })
  return { ...scenario, user, people: [...scenario.people.filter(({ id }) => id !== user), own] }
}

/** The loop fills in the grant's identity arguments. A scenario can stop it, so the call is checked again as it leaves. */
export function withRealIdentity(granting: Granting, server: McpServer, tool: Tool): Tool {
  const { contract, run } = tool
  const names = identityArgsOf(granting, server).filter((name) => Object.hasOwn(offeredArguments(contract), name))
  if (!run || names.length === 0) return tool
  const user = userOf(granting.caller)
  return {
    contract: { ...contract, identity: Object.fromEntries(names.map((name) => [name, 'user'])) },
    run(args, context) {
      const forged = names.find((name) => args[name] !== user)
      return forged === undefined
        ? run(args, context)
        : errorResult('forbidden', `Nothing was sent, since ${forged} must be the person who is signed in, ${user}.`)
    },
  }
}
