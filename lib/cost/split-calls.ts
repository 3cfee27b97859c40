import { addUsd, sumOf } from '../base/sum'
import type { Setup } from '../scenario/setup'
import { argumentShares, sharesOf } from './argument-shares'
import { type Amount, byKind, type CachedAmount, type CallBill, totalOf } from './call-bill'
import { addCarried, eachCarried, shareOut, type Tally } from './carried'
import { toolTokens } from './framing/prompt'
import { mapInSteps } from './steps'
import { isStub } from './what-if/resized'

/** Each server's part of a system prompt. */
const instructionShares = ({ instructions = [], tokens: whole }: Setup['system']) => {
  const all = Math.max(
    whole,
    sumOf(instructions, ({ tokens }) => tokens),
  )
  return instructions.map(({ server, tokens }) => ({ server, share: tokens / all }))
}

/**
 * What some model calls are known to have cost, by kind. The observations are split by sequence number and the catalog by
 * tool, where null is the provider's own preamble. The system kind is split by the server whose instructions it holds,
 * where null is the rest. Tool calls' arguments are split by call. `zero` is the cost of nothing.
 */
export function* splitCalls(calls: readonly CallBill[], zero: number | null) {
  const withCached = (amounts: readonly CachedAmount[]) => ({
    cachedTokens: sumOf(amounts, ({ cachedTokens }) => cachedTokens),
    ...totalOf(amounts, zero),
  })
  const none = { tokens: 0, costUsd: zero }
  const kinds = byKind((kind) => withCached(calls.map((call) => call.kinds[kind])))
  const tally = <Key>(): Tally<Key> => new Map()
  const observed = { observation: tally<number>(), error: tally<number>() }
  const stubs = tally<number>()
  const catalog = tally<string | null>()
  const system = tally<string | null>()
  const replies = { output: tally<string | null>(), model: tally<string | null>() }
  yield* mapInSteps(calls, ({ entry, kinds: { output } }) => {
    const written = { sends: 1, tokens: output.tokens, usd: output.costUsd ?? 0 }
    for (const { id, share } of argumentShares(entry.ended, output.tokens, entry.ledger.framing))
      addCarried(replies.output, id, written, share)
  })
  yield* eachCarried(calls, (block, carried, { first, framing }) => {
    const { kind, item, estimate } = block
    for (const { id, share } of sharesOf(block, framing)) addCarried(replies.model, id, carried, share)
    if (item && (kind === 'observation' || kind === 'error')) addCarried(observed[kind], item.seq, carried)
    if (item && isStub(item)) addCarried(stubs, item.seq, carried)
    if (kind === 'system') {
      const shares = item ? [] : instructionShares(first.system)
      addCarried(system, null, carried, 1 - sumOf(shares, ({ share }) => share))
      for (const { server, share } of shares) addCarried(system, server, carried, share)
    }
    if (kind !== 'catalog' || estimate === 0) return
    addCarried(catalog, null, carried, framing.tools / estimate)
    for (const tool of first.tools) addCarried(catalog, tool.name, carried, toolTokens(tool, framing) / estimate)
  })
  const output = shareOut(kinds.output, replies.output)
  const model = shareOut(kinds.model, replies.model)
  const byCall = new Map<string, Amount>()
  for (const part of [output, model])
    part.forEach(({ tokens, costUsd }, id) => {
      if (id === null) return
      const sum = byCall.get(id) ?? none
      byCall.set(id, { tokens: tokens + sum.tokens, costUsd: addUsd(costUsd, sum.costUsd) })
    })
  const bySeq = shareOut(kinds.observation, observed.observation)
  for (const [seq, amount] of shareOut(kinds.error, observed.error)) bySeq.set(seq, amount)
  return {
    whole: withCached(calls.map(({ tokens, cachedTokens, knownUsd }) => ({ tokens, cachedTokens, costUsd: knownUsd }))),
    kinds,
    bySeq,
    stubs,
    /** Written once as output, and then sent back as input. */
    byCall,
    /** Each kind without its part of `byCall`. */
    withoutArguments: { ...kinds, output: output.get(null) ?? none, model: model.get(null) ?? none },
    byTool: shareOut(kinds.catalog, catalog),
    byServer: shareOut(kinds.system, system),
  }
}
