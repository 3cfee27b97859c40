import { InputError } from '../../base/input-error'
import { listModels } from '../../models/list-models'
import { providerModel } from '../../models/provider-model'
import { addressOf, lacksKey, PROVIDERS } from '../../models/providers'
import type { ModelChoice } from '../../scenario/model'
import { scenarioReferences } from '../../tools/config/secret-references'
import { definedTool } from '../../tools/defined-tool'
import { modelUses, programUse, serverUse, toolUses } from '../../tools/outside-uses'
import { fromEnvironment, MissingKeyError, requireConsent, secretsOf } from '../access'
import type { RequestContext } from '../engine'
import { type Gate, openedServer, type Uses } from './gate'

const wordsOf = ({ models = [], servers = [], tools = [], programs = [] }: Uses): string[] => [
  ...models.flatMap(modelUses),
  ...servers.map(serverUse),
  ...tools.flatMap(toolUses),
  ...programs.map(programUse),
]

/** On a person's own machine: whatever they have agreed to, with their keys and their environment. */
export function consentGate(context: RequestContext): Gate {
  const { access, pool } = context
  const secrets = secretsOf(context)
  const require = (...uses: Uses[]) => requireConsent([...new Set(uses.flatMap(wordsOf))], access)

  /** A key from the browser is bound to its own address. */
  function keyFor(choice: ModelChoice): string | undefined {
    require({ models: [choice] })
    const { keyVariable, label } = PROVIDERS[choice.provider]
    const address = addressOf(choice)
    if (address === undefined)
      throw new InputError(`${label} needs an address. Give one in the model picker or with --base-url.`)
    const key = access.keys[address]?.trim() || fromEnvironment(keyVariable)
    if (lacksKey(choice, key))
      throw new MissingKeyError(`${label} needs a key. Paste one in the model picker, or set ${keyVariable}.`)
    return key
  }

  return {
    require,
    model: (choice) => providerModel(choice, keyFor(choice)),
    listModels: (choice, signal) => listModels(choice, keyFor(choice), signal),
    server(name, server) {
      require({ servers: [server] })
      return openedServer(pool, name, server, secrets)
    },
    tool: (definition) =>
      definedTool(definition, secrets, (_, headers) => {
        require({ tools: [definition] })
        return headers
      }),
    missingSecrets: (scenario) => scenarioReferences(scenario).filter((name) => !secrets(name)),
    personalTools: () => [],
    signedIn: (scenario) => scenario,
    requireWaivers() {},
    headersFor: (_, own) => own,
    machine: () => ({
      folder: process.env.TURNSCOPE_CWD ?? process.cwd(),
      environment: globalThis.turnscopeEnvironment ?? process.env,
      secrets,
    }),
  }
}
