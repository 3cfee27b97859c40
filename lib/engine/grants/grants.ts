import { ConflictError, InputError } from '../../base/input-error'
import { DAY_MS } from '../../base/utc-day'
import { redactorOf } from '../../redaction/secrets'
import { fromEnvironment } from '../access'
import type { Engine, RequestContext } from '../engine'
import type { Caller } from '../team/caller'
import { accountOf, budgetDay, budgetOf } from './budget'
import { checkGrants, variablesIn } from './check-grants'
import { Grants, type GrantsEdit, type Offer, type SavedGrants } from './grants-schema'
import { choiceOf } from './lent-price'

async function stored({ storage }: Engine, { project }: Caller): Promise<GrantsEdit> {
  const { version, body } = await (await storage.team()).grants.of(project.id)
  return { version, grants: Grants.parse(body) }
}

export const grantsOf = async (engine: Engine, caller: Caller): Promise<Grants> => (await stored(engine, caller)).grants

export async function savedGrants(engine: Engine, caller: Caller): Promise<SavedGrants> {
  const saved = await stored(engine, caller)
  return { ...saved, unset: variablesIn(saved.grants).filter((name) => !fromEnvironment(name)) }
}

export async function saveGrants(context: RequestContext, caller: Caller, { grants, version }: GrantsEdit) {
  const values = variablesIn(grants).flatMap((name) => fromEnvironment(name) ?? [])
  const [secret] = redactorOf(() => [...context.redactor.keys(), ...values]).redact(grants).removed
  if (secret)
    throw new InputError(
      `The grants hold a secret (${secret}), and secrets are never stored. Set it in the server's environment, and name that variable here.`,
    )
  checkGrants(grants)
  if (!(await (await context.storage.team()).grants.put(caller.project.id, version, grants)))
    throw new ConflictError('The grants were changed elsewhere while you edited them. Load them again.')
  return savedGrants(context, caller)
}

export async function offerTo(engine: Engine, caller: Caller): Promise<Offer> {
  const { models, servers, addresses, dailyUsd } = await grantsOf(engine, caller)
  const now = Date.now()
  const { spend } = await engine.storage.team()
  const isLending = models.some(({ keyVariable }) => keyVariable)
  return {
    models: models.map((grant) => ({ choice: choiceOf(grant), lent: grant.keyVariable !== undefined })),
    servers: servers.map(({ name, server }) => ({ name, server })),
    addresses: addresses.map(({ url }) => url),
    budget: isLending ? budgetOf(dailyUsd, await spend.balance(accountOf(caller, now)), now) : null,
  }
}

/** Today is the last of the days. */
export const lentSpend = async ({ storage }: Engine, { project }: Caller, days: number) =>
  (await storage.team()).spend.since(project.id, budgetDay(Date.now() - (days - 1) * DAY_MS))
