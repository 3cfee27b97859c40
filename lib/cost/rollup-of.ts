import { isCopied, isCopiedCall, isRepeatedTurn } from '../trace/copied'
import { isExample, listedModel, listedName, type RunListing } from '../trace/listing/listing'
import { type Call, msBetween, type Run, type Turn } from '../trace/run'
import {
  COSTLIEST_KEPT,
  costliestFirst,
  isCap,
  type Money,
  type PriceKind,
  type RunRollup,
  type SpendRollup,
  type StopRollup,
  type ToolRollup,
} from '../trace/listing/rollup'
import { filterLabelsOf, type Label } from '../trace/listing/run-filter'
import { billInSteps } from './bill'
import { carriageOf } from './bill-words'
import type { Amount } from './call-bill'
import { entriesInSteps } from './ledger'
import { mapInSteps, type Steps } from './steps'
import { groupBy, sumOf } from '../base/sum'
import { mergeRows } from '../base/merge-rows'
import { adviceRollupOf } from './advice/advice-rollup-of'
import { carriedBy, spendInSteps, spendPeriodsOf } from './across-runs/spend-of'
import { threadOf } from './agents'

const NO_CALLS = { calls: 0, failures: 0, timed: 0, ms: 0, sized: 0, size: 0 }

/** A call that a person denied or cancelled says nothing about its tool. */
const hasFailed = ({ observed, attempts }: Call): boolean =>
  observed?.outcome === 'error' ||
  observed?.outcome === 'refused' ||
  (observed?.outcome === 'unknown' && attempts.at(-1)?.ended?.failure === 'timeout')

const callsOf = (turn: Turn): Call[] =>
  turn.iterations.flatMap(({ calls }) =>
    calls.flatMap((call) => [call, ...(call.thread?.turns.flatMap(callsOf) ?? [])]),
  )

const hostedOf = (run: Run) =>
  run.decisions.flatMap(({ ended }) =>
    ended && !isCopied(run, ended) ? ended.parts.filter((part) => part.type === 'hosted') : [],
  )

function stopOf(turn: Turn): StopRollup {
  const reason = turn.stopped?.reason ?? 'unknown'
  const failed = groupBy(isCap(reason) ? callsOf(turn).filter(hasFailed) : [], ({ request }) =>
    listedName(request.name),
  )
  const [tool = ''] = [...failed].toSorted((a, b) => b[1].length - a[1].length)[0] ?? []
  return { reason, tool, turns: 1 }
}

const endedTurns = (run: Run, { status }: RunListing) =>
  run.main.turns
    .slice(0, status === 'stopped' ? undefined : -1)
    .filter((turn, index, turns) => !isCopied(run, turn.stopped ?? turns[index + 1]?.started) && !isRepeatedTurn(turn))

export function labelsOf(run: Run, listing: RunListing): Label[] {
  const { decisions, main } = run
  const calls = [...run.calls.values()]
  const hosted = hostedOf(run)
  const reasons = endedTurns(run, listing).map(({ stopped }) => stopped?.reason ?? 'unknown')
  const failed = [...calls.filter(hasFailed).map(({ request }) => request), ...hosted.filter(({ isError }) => isError)]
  const models = [...new Set(decisions.map(({ model }) => model.choice))]
  const values: [Label[0], string[]][] = [
    ['scenario', [listing.scenario, ...main.turns.map(({ setup }) => setup.scenario.name)]],
    ['model', [listing.model, ...models.map((choice) => listedModel(run, choice))]],
    ['tool', [...calls.map(({ request }) => request), ...hosted].map(({ name }) => name)],
    ['failed', failed.map(({ name }) => name)],
    [
      'stop',
      [...reasons, ...(reasons.some(isCap) ? ['cap'] : []), ...(listing.status === 'stopped' ? [] : [listing.status])],
    ],
    ['source', [listing.source]],
    ['service', listing.service ? [listing.service] : []],
    [
      'price',
      listing.costUsd === null
        ? listing.knownUsd
          ? ['none', 'real']
          : ['none']
        : decisions.map((each) => (isExample(each) ? 'example' : 'real')),
    ],
  ]
  return [
    ...values.flatMap(([kind, names]) => [...new Set(names)].map((name): Label => [kind, listedName(name)])),
    ...filterLabelsOf(listing.labels),
  ]
}

/** A fork adds only what it did itself, which includes sending the observations that it copied. */
export function* rollupInSteps(run: Run, listing: RunListing): Steps<RunRollup> {
  const entries = (yield* entriesInSteps(run)).filter(({ ended }) => !isCopied(run, ended))
  const bill = yield* billInSteps(run, entries)
  // In a run that changed between the scripted model and a real one, an observation is split as the whole is.
  const example = sumOf(bill.calls, ({ entry, costUsd }) => (isExample(entry.decision) ? (costUsd ?? 0) : 0))
  const exampleShare = example && example / sumOf(bill.calls, ({ costUsd }) => costUsd ?? 0)
  const unpriced = listing.costUsd === null ? 1 : 0
  const money = ({ tokens, costUsd }: Amount): Money => {
    const usd = costUsd ?? 0
    return { tokens, usd: usd * (1 - exampleShare), exampleUsd: usd * exampleShare, unpriced }
  }
  const spend = yield* spendInSteps(run, listing, bill.calls)
  const paidFor = (rows: SpendRollup[]): Money => {
    const usdAt = (kind: PriceKind) => sumOf(rows, ({ price, usd }) => (price === kind ? usd : 0))
    return {
      tokens: sumOf(rows, ({ tokens }) => tokens),
      usd: usdAt('real') + usdAt('none'),
      exampleUsd: usdAt('example'),
      unpriced,
    }
  }
  const toolSpend = groupBy(
    spend.filter(({ dimension }) => dimension === 'tool'),
    ({ name }) => name,
  )
  const inside = yield* carriedBy(
    run,
    bill.calls.filter((call) => threadOf(call).parent),
  )
  const inAgents = new Map(inside.map((part) => [part.name, part]))

  const carried = new Map(bill.observations.map((observation) => [observation.call, observation]))
  const ownCalls = yield* mapInSteps(run.calls.values(), (call) => {
    const tool = call.request.name
    if (isCopiedCall(run, call)) return { ...NO_CALLS, tool }
    const first = call.attempts[0]
    const last = call.attempts.at(-1)
    const ms = first ? msBetween(first.started, last?.ended) : null
    const observation = carried.get(call)
    const size = observation && !call.observed?.unrecorded ? carriageOf(observation).each : undefined
    return {
      calls: 1,
      failures: Number(hasFailed(call)),
      timed: Number(ms !== null),
      ms: ms ?? 0,
      sized: Number(size !== undefined),
      size: size ?? 0,
      tool,
    }
  })
  const hostedCalls = hostedOf(run).map(({ name, isError }) => ({
    ...NO_CALLS,
    tool: name,
    calls: 1,
    failures: Number(isError),
  }))

  return {
    estimated: Number(listing.estimated),
    ...paidFor(spend.filter(({ dimension }) => dimension === 'model')),
    spend,
    advice: yield* adviceRollupOf(run, bill, spendPeriodsOf(listing, bill.calls)),
    stops: mergeRows(endedTurns(run, listing).map(stopOf), ['reason', 'tool']),
    tools: mergeRows(
      mergeRows([...ownCalls, ...hostedCalls], ['tool']).map((row) => ({ ...row, tool: listedName(row.tool) })),
      ['tool'],
    ).map((row): ToolRollup => {
      const { tokens = 0, usd = 0 } = inAgents.get(row.tool) ?? {}
      return {
        ...row,
        ...paidFor(toolSpend.get(row.tool) ?? []),
        inAgentsTokens: tokens,
        inAgentsUsd: usd * (1 - exampleShare),
      }
    }),
    observations: bill.observations
      .filter(({ call, sends }) => sends > 0 || !isCopiedCall(run, call))
      .map((observation) => {
        const { seq, call, sends } = observation
        return { seq, tool: call.request.name, size: carriageOf(observation).each, sends, ...money(observation) }
      })
      .toSorted(costliestFirst)
      .slice(0, COSTLIEST_KEPT)
      .map((row) => ({ ...row, tool: listedName(row.tool) })),
  }
}
