import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { priceOf } from '../../cost/prices/price-of'
import { costOfReply, notSent } from '../../experiments/budget'
import { estimateInput } from '../../cost/estimate-input'
import type { Model, ModelRequest, ModelResult } from '../../models/model'
import { providerModel } from '../../models/provider-model'
import { STOPPED } from '../../models/reply/explain-error'
import type { ModelChoice, PricedModel } from '../../scenario/model'
import type { SpendStore } from '../../store/team/spend'
import type { ModelError } from '../../trace/reply'
import { logFailure } from '../log-failure'
import type { Caller } from '../team/caller'
import { accountOf, budgetOf, renewalWords, usedUpWords } from './budget'
import { knownCost, type Quote, quoteFor } from './call-cost'

/** A reservation that is not settled by then is taken to be a dead process's, and is no longer waited for. */
const PATIENCE_MS = 120_000
const POLL_MS = 200

export interface Loan {
  key: string
  /** With the price that the budget is charged. */
  model: PricedModel
  dailyUsd: number
}

export interface Lender {
  caller: Caller
  spend: SpendStore
  /** Is asked before each call, so that an admin's change holds at once. */
  loan(): Promise<Loan | string>
}

const outOfBudget = (message: string): ModelError => ({ kind: 'balance', message, retryable: false })

/** Reserves the call's worst cost, or else what is left. It waits for the person's other calls, which may give some back. */
async function reserve({ caller, spend }: Lender, { dailyUsd }: Loan, quote: Quote, signal: AbortSignal) {
  for (let usd = quote.fullUsd; !signal.aborted;) {
    const now = Date.now()
    const account = accountOf(caller, now)
    if (usd > 0 && (await spend.reserve(account, usd, dailyUsd, now))) return { account, usd }
    const balance = await spend.balance(account)
    const budget = budgetOf(dailyUsd, balance, now)
    const isAlone = balance.reservedUsd === 0 || now - balance.reservedAt > PATIENCE_MS
    const fits = budget.leftUsd >= (isAlone ? quote.leastUsd : quote.safeUsd)
    if (!fits && (isAlone || budget.leftUsd + balance.reservedUsd < quote.leastUsd))
      return outOfBudget(usedUpWords(budget, now))
    usd = fits ? Math.min(budget.leftUsd, quote.fullUsd) : 0
    if (!fits) await delay(POLL_MS, null, { signal }).catch(() => {})
  }
  return STOPPED
}

/** Providers quote parts of a key, and tell of their customer's account. */
function withoutLender(reply: ModelResult): ModelResult {
  if (!('error' in reply) || !['key', 'balance'].includes(reply.error.kind)) return reply
  const fault = reply.error.kind === 'key' ? 'did not accept the lent key' : 'says that the lent key is out of credit'
  const { body: _, ...raw } = reply.raw
  return { ...reply, raw, error: { ...reply.error, message: `The provider ${fault}. Tell an admin.` } }
}

async function send(lender: Lender, asked: ModelChoice, request: ModelRequest): Promise<ModelResult> {
  const loan = await lender.loan()
  if (typeof loan === 'string') return notSent({ kind: 'key', message: loan, retryable: false })
  const { key, model } = loan
  const quote = quoteFor(model, request)
  const held = await reserve(lender, loan, quote, request.signal)
  if ('kind' in held) return notSent(held)

  const maxOutputTokens = quote.outputLimit(held.usd)
  const reply = withoutLender(
    await providerModel(model.choice, key)({ ...request, maxOutputTokens, isLimitFirm: true }),
  )
  await lender.spend.settle(held.account, held.usd, knownCost(model, reply)).catch(logFailure)

  // The run's bill follows the lender's price, whatever price the scenario or the project has set.
  const isRepriced = !isDeepStrictEqual(priceOf(asked, Date.now()), model.price)
  const chargedUsd = isRepriced ? costOfReply(model, estimateInput(request.context, asked), reply).costUsd : null
  const billed = chargedUsd === null ? reply : { ...reply, chargedUsd }
  if ('error' in billed || billed.finish !== 'length' || maxOutputTokens >= quote.longest) return billed
  const { finish: _, ...cut } = billed
  return { ...cut, error: outOfBudget(`The reply was cut where your daily budget ended. ${renewalWords(Date.now())}`) }
}

/** A model on a lent key. Each call is reserved against the person's budget before it is sent, and settled after. */
export const lentModel =
  (lender: Lender, choice: ModelChoice): Model =>
  (request) =>
    send(lender, choice, request).catch((error: unknown) => {
      const message = `Your budget could not be checked, so nothing was sent: ${logFailure(error)}`
      return notSent({ kind: 'network', message, retryable: true })
    })
