import type { Meter } from '../experiments/budget'
import { type Redactor, redactorOf } from '../redaction/redactor'
import type { Scenario } from '../scenario/scenario'
import { scenarioReferences } from '../tools/config/secret-references'
import { type Access, environmentKeys, fromEnvironment } from './access'
import type { Engine } from './engine'

/** The engine as one request or command uses it. It is built once, where the request comes in, and passed down. */
export interface RequestContext extends Engine {
  /** The person's keys, and what they have agreed to. */
  access: Access
  redactor: Redactor
  /** Set for an experiment's attempt, whose model calls all pass through it. */
  meter?: Meter
}

/**
 * The one place where secrets are gathered: the person's, the environment's and those of connected servers. `edgeSecrets`
 * are any that only the way in knows.
 */
export function requestContext(
  engine: Engine,
  access: Access = { keys: {}, secrets: {}, agreed: [] },
  edgeSecrets: () => string[] = () => [],
): RequestContext {
  const given = [...Object.values(access.keys), ...Object.values(access.secrets), ...environmentKeys()]
  return { ...engine, access, redactor: redactorOf(() => [...given, ...edgeSecrets(), ...engine.pool.secretValues()]) }
}

/** The request's redactor, which also removes the environment variables that these scenarios name as `${NAME}`. */
export function redactorFor({ redactor }: RequestContext, scenarios: Pick<Scenario, 'servers' | 'tools'>[]): Redactor {
  const named = [...new Set(scenarios.flatMap(scenarioReferences))].flatMap((name) => fromEnvironment(name) ?? [])
  return redactorOf(() => [...redactor.keys(), ...named])
}
