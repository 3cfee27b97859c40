import { formatCount, formatUsd, plural } from '../../base/format'
import { NO_SPEND } from '../../experiments/attempt'
import { budgetOf } from '../../experiments/budget'
import { UNPRICED_TOKEN_CAP } from '../../scenario/setup'
import type { Layer, Stop } from '../send'
import { chargeTo, type Limiter, stopWith } from '../spending'

export interface ProxyCaps {
  /** Model calls that the provider served. */
  iterations?: number
  costUsd?: number
}

function iterationCap(iterations: number): Layer {
  const message = `It has made ${plural(iterations, 'model call')}, the --max-iterations cap.`
  let calls = 0
  return (next) => async (request) => {
    if (request.answer) return next(request)
    if (calls >= iterations) return stopWith(next, request, { reason: 'iteration-cap', message })
    calls++
    let isServed = false
    try {
      const reply = await next(request)
      isServed = reply.status < 400
      return reply
    } finally {
      // A call that the client gave up on may have been served.
      if (!isServed && !request.signal.aborted) calls--
    }
  }
}

/** Models with no price are capped by tokens, as they are in the loop. */
function costCap(costUsd: number): Limiter {
  const budget = budgetOf({ costUsd, tokens: UNPRICED_TOKEN_CAP, concurrency: 1 }, NO_SPEND)
  const account = budget.open()
  function refuse(): Stop {
    const next = budget.refused()?.costUsd
    if (next === null || (account.paid.unpricedTokens ?? 0) > UNPRICED_TOKEN_CAP) {
      const message = `Its model has no known price, so --max-cost caps it at ${formatCount(UNPRICED_TOKEN_CAP)} tokens.`
      return { reason: 'token-cap', message }
    }
    const spent = `${formatUsd(account.paid.costUsd ?? 0)} of the --max-cost cap of ${formatUsd(costUsd)} is spent`
    return {
      reason: 'cost-cap',
      message: next ? `${spent}, and the next call could cost ${formatUsd(next)}.` : `${spent}.`,
    }
  }
  return chargeTo({ account, refuse })
}

/** Caps all that passes, whichever conversation it is of. */
export function openCaps({ iterations = Infinity, costUsd }: ProxyCaps): Limiter {
  const counted = iterationCap(iterations)
  if (costUsd === undefined) return { layer: counted, meter: { add() {} } }
  const { layer, meter } = costCap(costUsd)
  return { layer: (next) => counted(layer(next)), meter }
}
