import { estimateInput } from '../cost/estimate-input'
import { LEAST_OUTPUT, mostUsdFor, outputFor } from '../loop/caps'
import { LONGEST_REPLY, SAFE_OUTPUT_LIMIT } from '../models/adapters/adapter'
import type { Model, ModelRequest, ModelResult } from '../models/model'
import { type ModelError, NO_USAGE } from '../trace/reply'
import type { PricedModel } from '../scenario/model'
import { addCost, type Cost, isWithin, joinCosts, larger, type Limit, type Spend } from './attempt'
import { stopwatch } from './stopwatch'
import { costOf } from '../cost/prices/cost-of'
import { countParts } from '../cost/count-tokens'
import { priceCall } from '../cost/prices/price-call'
import { billedUsage } from '../trace/run'

/** The room that a reply must have, where its length cannot be limited: this, or twice the longest so far. */
const LIKELY_REPLY = 256
/** Input is estimated, and a provider may count this many times as much. */
export const INPUT_MARGIN = 1.25

const AT_LIMIT = { kind: 'stopped', message: 'The experiment reached its spending limit.', retryable: false } as const

export const notSent = (error: ModelError): ModelResult => ({
  parts: [],
  usage: { ...NO_USAGE, inputTokens: 0, outputTokens: 0 },
  raw: {},
  error,
})

export const guess = ({ price }: PricedModel, inputTokens: number, outputTokens: number): Cost => ({
  tokens: inputTokens + outputTokens,
  costUsd: price && costOf({ ...NO_USAGE, inputTokens, outputTokens }, price),
})

/** A request that was stopped before its usage came is counted at its estimate, since the provider had begun on it. */
export function costOfReply(model: PricedModel, estimatedInput: number, reply: ModelResult): Cost {
  const { chargedUsd, ...received } = reply
  const ended = {
    ...received,
    type: 'error' in reply ? 'model-failed' : 'model-replied',
    tokens: countParts(reply.parts),
    costUsd: chargedUsd ?? null,
    charged: chargedUsd === undefined ? undefined : true,
  } as const
  const { costUsd, knownUsd, unmetered } = priceCall({ started: { estimatedInput }, ended, model }, Date.now())
  const { inputTokens, outputTokens } = billedUsage({ estimatedInput }, { ...ended, unmetered })
  return {
    tokens: inputTokens + outputTokens,
    costUsd: unmetered && model.price ? unmetered.estimatedUsd : (costUsd ?? knownUsd ?? null),
    partial: knownUsd === undefined ? undefined : 1,
    dropped: unmetered && 1,
  }
}

/** Wraps a model so that its calls are charged to an attempt's account. */
export type Meter = (model: PricedModel, call: Model) => Model

interface Paid {
  cost: Cost
  outputTokens: number
}

/** What one attempt has reserved and spent. */
export interface Account {
  meter: Meter
  /**
   * For a request that cannot be changed, as another program's cannot. It waits until its worst cost fits, or until
   * nothing else is in flight and its likely cost does. Gives the function to call with its real cost, or undefined
   * if it must not be sent.
   */
  reserve(model: PricedModel, input: number, longest?: number): Promise<((paid?: Paid) => void) | undefined>
  /** For a request whose cost cannot be told beforehand. Where nothing is left, the account is limited. */
  hasRoom(): boolean
  /** How long `reserve` has kept it waiting. */
  waitedMs(): number
  /** Of its calls so far. */
  paid: Cost
  /**
   * The limit changed the attempt, so it has no result. `retry`: a reply was cut at its share of the budget, and may fit
   * once it has all of it. `stop`: what is left is not enough.
   */
  limited?: 'retry' | 'stop'
}

/**
 * Keeps spending within a limit. Before a request is sent, the most that it can cost is reserved. Where the longest
 * reply would not fit, the request gets an output limit that does, or waits for those in flight.
 */
export function budgetOf(limit: Limit, before: Spend) {
  let spent = before
  const open = new Set<Account>()
  const reserved = new Map<Promise<unknown>, Cost>()
  /** The most input that a provider has yet counted beyond the estimate. */
  let surplus = 0
  let hasLongReplies = false
  /** The most that one unchanged request to each model has cost, and the last that found no room. */
  const costliest = new Map<string, Cost>()
  let likelyReply = LIKELY_REPLY
  let refused: Cost | undefined

  const usedNow = () => [...[...open].map(({ paid }) => paid), ...reserved.values()].reduce(addCost, spent)

  /** How many output tokens are left to a call with this input. */
  function outputLeft(model: PricedModel, input: number): number {
    const used = usedNow()
    if (!model.price) return (limit.tokens ?? Infinity) - used.unpricedTokens - input
    if (limit.costUsd === null || mostUsdFor(model, input, LONGEST_REPLY) === 0) return Infinity
    return outputFor(limit.costUsd - used.costUsd, input, model)
  }

  /** The output tokens that a call may have now. Undefined if it should wait for a call in flight. */
  function allowanceOf(model: PricedModel, input: number, longest: number): number | undefined {
    const left = outputLeft(model, input)
    if (left >= longest) return longest
    // A model's thinking may be sized by its output limit, so that is lowered only when nothing else is left.
    const thinks = (model.choice.reasoning ?? 'none') !== 'none'
    const needsAll = hasLongReplies || thinks || left < SAFE_OUTPUT_LIMIT
    if (needsAll) return reserved.size > 0 ? undefined : left
    return Math.max(SAFE_OUTPUT_LIMIT, Math.floor(left / Math.max(1, limit.concurrency - reserved.size)))
  }

  async function send(account: Account, model: PricedModel, call: Model, request: ModelRequest): Promise<ModelResult> {
    const estimate = estimateInput(request.context, model.choice)
    const input = Math.ceil(estimate * INPUT_MARGIN) + surplus
    const longest = model.choice.maxOutputTokens ?? LONGEST_REPLY
    let allowed: number | undefined
    while ((allowed = allowanceOf(model, input, longest)) === undefined) await Promise.race(reserved.keys())
    if (allowed < Math.min(LEAST_OUTPUT, longest)) account.limited = 'stop'
    if (account.limited || request.signal.aborted) return notSent(AT_LIMIT)

    const own = Math.min(longest, request.maxOutputTokens ?? Infinity)
    const isLowered = allowed < longest
    const ifCut = hasLongReplies ? 'stop' : 'retry'
    const lowered = { ...request, maxOutputTokens: Math.min(allowed, own), isLimitFirm: true }
    const flight: Promise<ModelResult> = call(isLowered ? lowered : request).then((reply) => {
      reserved.delete(flight)
      account.paid = joinCosts(account.paid, costOfReply(model, estimate, reply))
      surplus = Math.max(surplus, (reply.usage?.inputTokens ?? 0) - estimate)
      return reply
    })
    reserved.set(flight, { tokens: input + allowed, costUsd: model.price && mostUsdFor(model, input, allowed) })

    const reply = await flight
    if (!isLowered || 'error' in reply || reply.finish !== 'length') return reply
    const metOwnLimit = own <= allowed && (reply.usage?.outputTokens ?? own) >= own
    if (metOwnLimit) return reply
    account.limited ??= ifCut
    hasLongReplies = true
    const { finish: _, ...received } = reply
    return { ...received, error: AT_LIMIT }
  }

  async function reserve(account: Account, model: PricedModel, input: number, longest = LONGEST_REPLY) {
    const { id } = model.choice
    const atMost = (output: number) =>
      larger({ tokens: input + output, costUsd: model.price && mostUsdFor(model, input, output) }, costliest.get(id))
    const fits = (cost: Cost) => isWithin(addCost(usedNow(), cost), limit)
    while (reserved.size > 0 && !fits(atMost(longest))) await Promise.race(reserved.keys())
    const likely = atMost(Math.min(likelyReply, longest))
    if (!fits(likely)) {
      account.limited = 'stop'
      refused = likely
    }
    if (account.limited) return undefined

    let land = () => {}
    const flight = new Promise<void>((resolve) => (land = resolve))
    reserved.set(flight, atMost(longest))
    return (paid?: Paid) => {
      reserved.delete(flight)
      land()
      if (!paid) return
      account.paid = joinCosts(account.paid, paid.cost)
      costliest.set(id, larger(paid.cost, costliest.get(id)))
      likelyReply = Math.max(likelyReply, 2 * paid.outputTokens)
    }
  }

  function hasRoom(account: Account): boolean {
    if (!isWithin([...open].map(({ paid }) => paid).reduce(addCost, spent), limit)) account.limited = 'stop'
    return !account.limited
  }

  return {
    refused: () => refused,
    /** Of the closed accounts. */
    spent: () => spent,
    open(): Account {
      const waiting = stopwatch()
      const account: Account = {
        reserve: (...request) => waiting.time(reserve(account, ...request)),
        hasRoom: () => hasRoom(account),
        waitedMs: waiting.ms,
        meter: (model, call) => (request) => send(account, model, call, request),
        paid: { tokens: 0, costUsd: null },
      }
      open.add(account)
      return account
    },
    close(account: Account, cost: Cost): void {
      open.delete(account)
      spent = addCost(spent, cost)
    },
  }
}

/** An attempt that the spending limit cut short is not counted for its variant. */
export const limitedAttempt = (cost: Cost) => ({ cost, failure: AT_LIMIT })
