import { InputError } from '../../base/input-error'
import { addressOf, PROVIDERS } from '../../models/providers'
import { modelWords } from '../../scenario/model'
import { isSignInName, referencesIn, serverReferences } from '../../tools/config/secret-references'
import { type AddressGrant, ANY_MODEL, type Grants, type ModelGrant, type ServerGrant } from './grants-schema'
import { atLentPrice, choiceOf } from './lent-price'
import { isFilledByServer } from './listed-servers'

function modelProblem(grant: ModelGrant, index: number, all: ModelGrant[]): string | undefined {
  const choice = choiceOf(grant)
  const address = addressOf(grant)
  const name = modelWords(choice)
  const isSame = (other: ModelGrant) =>
    other.provider === grant.provider && other.id === grant.id && addressOf(other) === address
  if (!address) return `${PROVIDERS[grant.provider].label} needs an address. Give one for ${name}.`
  if (all.findIndex(isSame) < index) return `${name} is listed twice. Remove one.`
  if (!grant.keyVariable) return undefined
  if (grant.id === ANY_MODEL) return `A key is lent for one model at a time. Name one in place of ${name}.`
  if (!atLentPrice(grant, choice, Date.now()))
    return `${name} has no price, so a budget could not limit it. Give it one, with output above 0, or do not lend it.`
}

function serverProblem(grant: ServerGrant, index: number, all: ServerGrant[]): string | undefined {
  const { name, server, variables } = grant
  if (all.findIndex((other) => other.name === name) < index) return `Two MCP servers are named "${name}". Rename one.`
  const unused = variables.find((variable) => !serverReferences(server).includes(variable))
  if (unused)
    return `MCP server "${name}" has no \${${unused}}. Write it where the value belongs, or remove the variable.`
  const deciding =
    'url' in server ? [server.url.split('?')[0] ?? ''] : [server.command, ...server.args, server.cwd ?? '']
  const open = referencesIn(deciding).find((reference) => !isFilledByServer(grant, reference))
  if (open)
    return `In MCP server "${name}", \${${open}} would let each person choose what is ${'url' in server ? 'called' : 'started'}. List it as a variable of the server, or move it to ${'url' in server ? 'a header' : '"env"'}.`
}

function addressProblem({ url }: AddressGrant): string | undefined {
  if (/[?#{}*]|^[^/]*\/\/[^/]*@/.test(url))
    return 'An address is a host and the start of a path, with no login, query, pattern or placeholder. It covers every path below it.'
}

export function checkGrants(grants: Grants): void {
  const { models, servers, addresses } = grants
  // The message does not quote it, since it may be a key.
  if (!variablesIn(grants).every((name) => /^[A-Z_][A-Z\d_]{0,79}$/.test(name)))
    throw new InputError(
      "Give the name of one of the server's variables, in capitals such as CLASS_KEY, and not its value.",
    )
  const problems = [...models.map(modelProblem), ...servers.map(serverProblem), ...addresses.map(addressProblem)]
  const problem = problems.find(Boolean)
  if (problem) throw new InputError(problem)
}

/** The server's variables that the grants read. */
export const variablesIn = ({ models, servers, addresses }: Grants): string[] =>
  [
    ...new Set([
      ...models.flatMap(({ keyVariable }) => keyVariable ?? []),
      ...servers.flatMap(({ variables }) => variables),
      ...addresses.flatMap(({ headers }) => referencesIn(headers)),
    ]),
  ].filter((name) => !isSignInName(name))
