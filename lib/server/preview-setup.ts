import { checkNames, setupOf } from '../loop/begin-run'
import { serverUse } from '../scenarios/outside-uses'
import { InputError } from '../text/input-error'
import { removeSecrets } from '../text/secrets'
import { assemble } from '../tools/catalog'
import type { Scenario } from '../trace/setup/scenario'
import type { Setup } from '../trace/setup/setup'
import { type Access, knownSecrets, requireConsent, secretsOf } from './access'
import type { Engine } from './engine'
import { localTools } from './open-scenario'

export interface SetupPreview extends Omit<Setup, 'scenario'> {
  /** Why a turn could not start as things stand. A server that is not connected leaves its tools out of the catalog. */
  problems: string[]
}

/** What a turn would be given. It connects only to servers that the person has already agreed to. */
export async function previewSetup(engine: Engine, scenario: Scenario, access: Access): Promise<SetupPreview> {
  const problems: string[] = []
  const noting = async <T>(work: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await work()
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      return void problems.push(error.message)
    }
  }
  const served = Object.entries(scenario.servers).map(([name, server]) =>
    noting(() => {
      requireConsent([serverUse(server)], access)
      return engine.pool.tools(name, server, secretsOf(access))
    }),
  )
  const tools = (await Promise.all([noting(() => localTools(scenario, access)), ...served])).flatMap(
    (some) => some ?? [],
  )
  const contracts = ((await noting(() => assemble(tools, scenario))) ?? []).map((tool) => tool.contract)
  if (problems.length === 0) await noting(() => checkNames(scenario, contracts))
  const { scenario: _, ...setup } = setupOf(scenario, contracts, Date.now())
  return removeSecrets({ ...setup, problems }, { keys: knownSecrets(engine, access, scenario)(), shapes: false }).value
}
