import { sumOf } from '../../base/sum'
import type { Cause } from '../../trace/listing/advice-rollup'
import type { Call } from '../../trace/run'
import type { CallBill } from '../call-bill'

/** One place where a cause shows. `seq` is the event of its step, and `billed` the model call that it belongs to. */
export interface Sighting {
  cause: Cause
  seq: number
  billed: CallBill
}

/** A sighting, with what would not have been paid for but for its cause. */
export interface Waste extends Sighting {
  /** Model calls that would not have been made. */
  calls?: CallBill[]
  /** How much of the observation at `seq` would not have been carried, from 0 to 1. */
  cut?: number
}

/** A tool call that was answered, with the model call that asked for it. */
export interface Observed {
  call: Call
  seq: number
  size: number
  billed: CallBill
}

/** In the order they were asked for. */
export const observedIn = (calls: readonly CallBill[]): Observed[] =>
  calls.flatMap((billed) => {
    const { ended, decision } = billed.entry
    if (ended.type !== 'model-replied') return []
    return decision.iteration.calls.flatMap((call) =>
      call.observed ? { call, seq: call.observed.seq, size: call.observed.tokens, billed } : [],
    )
  })

export const usdOf = ({ zones }: CallBill): number => sumOf(Object.values(zones), ({ tokens, rate }) => tokens * rate)

/** What a call pays for a token that the call before it also sent. */
export const resendRate = ({ zones: { read, write, plain } }: CallBill): number =>
  read.tokens + write.tokens > 0 ? Math.min(read.rate, plain.rate) : plain.rate

/** What a call pays for a token that is new. */
export const freshRate = ({ zones: { write, plain } }: CallBill): number => (write.tokens > 0 ? write : plain).rate
