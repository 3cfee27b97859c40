import { listModels } from '../../models/list-models'
import type { Model } from '../../models/model'
import { providerModel } from '../../models/provider-model'
import { addressOf, lacksKey, PROVIDERS } from '../../models/providers'
import { type ModelChoice, modelWords } from '../../scenario/model'
import type { SpendStore } from '../../store/team/spend'
import { MissingKeyError } from '../access'
import { type Granting, refuse, refuseUnlisted, serverVariable } from './granting'
import { grantsOf } from './grants'
import { ANY_MODEL, type Grants, type ModelGrant } from './grants-schema'
import { lentModel, type Loan } from './lent-model'
import { atLentPrice } from './lent-price'

/** Some providers take the id in the path, where it must not lead elsewhere. */
const isPlainId = (id: string): boolean => /^[\w.:@/+-]*$/.test(id) && !id.includes('..')

const listedAt = ({ models }: Grants, choice: ModelChoice): ModelGrant[] =>
  models.filter((grant) => grant.provider === choice.provider && addressOf(grant) === addressOf(choice))

function grantFor(grants: Grants, choice: ModelChoice): ModelGrant | undefined {
  const listed = listedAt(grants, choice)
  return listed.find(({ id }) => id === choice.id) ?? listed.find(({ id }) => id === ANY_MODEL && isPlainId(choice.id))
}

export const listedModel = (granting: Granting, choice: ModelChoice): ModelGrant =>
  grantFor(granting.grants, choice) ?? refuseUnlisted(granting, `The model ${modelWords(choice)}`)

const ownKey = ({ context }: Granting, choice: ModelChoice) =>
  context.access.keys[addressOf(choice) ?? '']?.trim() || undefined

/** Or why there is none. */
function loanOf(granting: Granting, choice: ModelChoice): Loan | string {
  const grant = grantFor(granting.grants, choice)
  if (!grant?.keyVariable) return `No key is lent for ${modelWords(choice)} any more. Ask an admin.`
  if (choice.hostedTools?.length)
    return 'A lent key cannot be used with provider-run tools, whose fees no budget can limit. Turn them off, or use a key of your own.'
  const key = serverVariable(granting, grant.keyVariable)
  const model = atLentPrice(grant, choice, Date.now())
  if (key && model) return { key, model, dailyUsd: granting.grants.dailyUsd }
  return `The lent model ${modelWords(choice)} has no ${key ? 'price' : 'key on the server'}. Tell an admin.`
}

/** On the person's own key if they gave one, and otherwise on the lent one. */
export function grantedModel(granting: Granting, spend: SpendStore, choice: ModelChoice): Model {
  const { keyVariable } = listedModel(granting, choice)
  const key = ownKey(granting, choice)
  if (!keyVariable && lacksKey(choice, key))
    throw new MissingKeyError(
      `${PROVIDERS[choice.provider].label} needs a key. Paste your own in the model picker, or ask an admin to lend one.`,
    )
  if (key || !keyVariable) return providerModel(choice, key)
  const first = loanOf(granting, choice)
  if (typeof first === 'string') refuse(first)
  const { context, caller } = granting
  const loan = async () => loanOf({ ...granting, grants: await grantsOf(context, caller) }, choice)
  return lentModel({ caller, spend, loan }, choice)
}

/** The provider is asked only where any of its models may be used, and never with a lent key. */
export async function grantedModelIds(granting: Granting, choice: ModelChoice, signal: AbortSignal) {
  const ids = listedAt(granting.grants, choice).map(({ id }) => id)
  const key = ownKey(granting, choice)
  if (ids.length === 0) refuseUnlisted(granting, modelWords({ ...choice, id: '' }))
  if (ids.includes(ANY_MODEL) && !lacksKey(choice, key)) return listModels(choice, key, signal)
  return { models: ids.filter((id) => id !== ANY_MODEL) }
}
