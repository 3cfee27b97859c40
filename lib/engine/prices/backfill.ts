import { labelsOf } from '../../cost/rollup-of'
import { priceCall } from '../../cost/prices/price-call'
import { priceList, priceOf } from '../../cost/prices/price-of'
import { pricesInUse } from '../../cost/prices/price-list'
import { groupBy } from '../../base/sum'
import { pause } from '../../base/pause'
import { ConflictError, NotFoundError } from '../../base/input-error'
import type { RunEvent } from '../../trace/events'
import { foldEvents } from '../../trace/fold'
import { listingOf } from '../../trace/listing/listing'
import type { Run } from '../../trace/run'
import type { Label } from '../../trace/listing/run-filter'
import { splitModelName } from '../../scenario/model'
import { ModelChoice } from '../../scenario/model-schema'
import type { Engine } from '../engine'
import { amendRun } from '../runs/put-run'
import { headOf, loadRun } from '../runs/runs'
import { rollupOf } from '../runs/index-run'

/** The ends of the calls that lacked a price and now have one, each at the price of its own day. */
function newlyPriced({ decisions, events }: Run): RunEvent[] {
  let time = events[0]?.at ?? Date.now()
  return decisions.flatMap(({ started, ended, model }) => {
    time = started.at ?? ended?.at ?? time
    if (!ended || ended.costUsd !== null || (model.price && ended.knownUsd === undefined)) return []
    const priced = priceCall({ started, ended, model }, time)
    const isGain = model.price ? priced.costUsd !== null : priced.price
    return isGain ? { ...ended, knownUsd: undefined, ...priced } : []
  })
}

function withEvents(events: readonly RunEvent[], changed: RunEvent[]): RunEvent[] {
  const all = [...events]
  for (const event of changed) all[event.seq] = event
  return all
}

/** Resolves to whether the run gained a price. Throws `ConflictError` if it is busy. */
async function priceRun(engine: Engine, id: string): Promise<boolean> {
  const { revision, leaseUntil } = await headOf(engine, id)
  const stored = await loadRun(engine, id)
  const changed = newlyPriced(stored)
  if (changed.length === 0 && leaseUntil === null) return false
  if (revision !== null) {
    if (leaseUntil !== null) throw new ConflictError(`Run ${id} is still being recorded.`)
    const amend = async (events: RunEvent[]) => withEvents(events, newlyPriced(foldEvents(events)))
    if (await amendRun(engine, id, amend)) return true
    throw new ConflictError(`Run ${id} changed while it was being priced.`)
  }
  const run = foldEvents(withEvents(stored.events, changed))
  const listing = listingOf(id, run)
  const labels = labelsOf(run, listing)
  const rollup = await rollupOf(run, listing)
  await engine.store.prices.reprice({ eventCount: run.events.length, events: changed, listing, labels, rollup })
  return true
}

const modelsIn = (labels: Label[]) =>
  labels.flatMap(([kind, name]) => (kind === 'model' && name !== 'unknown' ? name : []))

function hasPrice(name: string): boolean {
  const choice = ModelChoice.safeParse(splitModelName(name)).data
  return choice !== undefined && priceOf(choice, Date.now()) !== null
}

/** Spares reading a trace whose models still have no price. A run made here may have an address, which its labels lack. */
const mayGain = (labels: Label[]) =>
  labels.some(([kind, name]) => kind === 'source' && name === 'turnscope') || modelsIn(labels).some(hasPrice)

async function backfill(engine: Engine): Promise<number> {
  const { prices } = engine.store
  const name = `${priceList().date} ${pricesInUse().version}`
  if ((await prices.state()).backfilled === name) return 0
  let gained = 0
  let isWhole = true
  for (const { id, labels } of await prices.unpricedRuns()) {
    await pause()
    if (engine.closing.aborted) return gained
    try {
      // One run at a time, so that a chart waits for no more than that.
      if (mayGain(labels) && (await engine.queues.rollups(priceRun, engine, id))) gained++
    } catch (error) {
      if (error instanceof ConflictError) isWhole = false
      else if (!(error instanceof NotFoundError)) throw error
    }
  }
  if (isWhole) await prices.markBackfilled(name)
  return gained
}

/**
 * Prices the stored calls that have none, once for each state of the prices, and resolves to how many runs gained. A run
 * that is busy waits for the next call.
 */
export const backfillPrices = (engine: Engine): Promise<number> => engine.queues.pricing(backfill, engine)

export interface UnpricedModel {
  model: string
  runs: number
}

/** The models that leave stored runs with no cost, the most used first. */
export async function unpricedModels({ store }: Engine): Promise<UnpricedModel[]> {
  const names = (await store.prices.unpricedRuns()).flatMap(({ labels }) => modelsIn(labels))
  return [...groupBy(names, (name) => name)]
    .flatMap(([model, { length: runs }]) => (hasPrice(model) ? [] : { model, runs }))
    .toSorted((a, b) => b.runs - a.runs)
}
