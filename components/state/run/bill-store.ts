import { createStore } from 'zustand'
import { inSlices } from '@/components/ui/in-slices'
import { type Bill, billInSteps, type ObservationBill } from '@/lib/cost/bill'
import type { CallBill } from '@/lib/cost/call-bill'
import type { Finding } from '@/lib/cost/findings'
import { entriesInSteps } from '@/lib/cost/ledger'
import type { Steps } from '@/lib/cost/steps'
import type { Resized } from '@/lib/cost/what-if/resized'
import type { Run } from '@/lib/trace/run'
import type { RunStore } from './run-store'

/** The bill of the run on screen. It is a new object whenever the run has changed. */
export interface Billed {
  run: Run
  bill: Bill
  /** By the sequence number of their step. */
  calls: Map<number, CallBill>
  observations: Map<number, ObservationBill>
}

export interface BillState {
  billed?: Billed
  /** They follow the bill, and so may be of the one before it for a moment. */
  findings?: Finding[]
  /** The exact sizes under the cut that the findings price, once the server has given them. */
  slices?: Resized
  /** The step of the observation under the pointer or the keyboard's focus, anywhere in the view. */
  hovered?: number
}

/** A run of more events is billed after its new steps have been drawn, and rests so that billing is never most of the work. */
const FEW_EVENTS = 200
const STEPS_FIRST_MS = 100
const REST_FACTOR = 3

/** Findings need all of what-if, which is loaded only once there is a run. */
let advice: typeof import('@/lib/cost/findings') | undefined
const loadAdvice = async () => (advice = await import('@/lib/cost/findings'))

const bySeq = <Part extends { seq: number }>(parts: Part[]) => new Map(parts.map((part) => [part.seq, part]))

function* billedInSteps(run: Run): Steps<Billed> {
  const bill = yield* billInSteps(run, yield* entriesInSteps(run))
  yield
  return { run, bill, calls: bySeq(bill.calls), observations: bySeq(bill.observations) }
}

/** Keeps the bill of the run in `runs` up to date. */
export function createBillStore(runs: RunStore) {
  const store = createStore<BillState>(() => ({}))
  let billedEvents = 0
  let tookMs = 0
  let isBusy = false
  let cancel = () => {}
  let cancelAdvice = () => {}

  /** Works out the findings of a bill that is still on screen. */
  function advise(bill: Bill, slices?: Resized): void {
    if (bill !== store.getState().billed?.bill) return
    if (!advice) return void loadAdvice().then(() => advise(bill, slices))
    cancelAdvice()
    cancelAdvice = inSlices(advice.findingsInSteps(bill, slices), (findings) => store.setState({ findings, slices }))
  }

  function refresh(): void {
    const { run } = runs.getState()
    if (!run) return
    billedEvents = run.events.length
    isBusy = true
    const start = performance.now()
    cancel = inSlices(billedInSteps(run), (billed) => {
      tookMs = performance.now() - start
      isBusy = false
      store.setState({ billed })
      advise(billed.bill)
      catchUp()
    })
  }

  /** A bill that is under way is finished first, so that a run which keeps changing still gets one. */
  function catchUp(): void {
    const { run } = runs.getState()
    const last = store.getState().billed?.run
    if (!run || isBusy || (run === last && run.events.length === billedEvents)) return
    const isRewinding = last !== undefined && run !== last
    if (isRewinding || run.events.length <= FEW_EVENTS) return refresh()
    isBusy = true
    const timer = setTimeout(refresh, Math.max(STEPS_FIRST_MS, tookMs * REST_FACTOR))
    cancel = () => clearTimeout(timer)
  }

  function clear(): void {
    cancel()
    cancelAdvice()
    tookMs = 0
    isBusy = false
    store.setState({}, true)
  }

  function hover(seq?: number): void {
    if (store.getState().hovered !== seq) store.setState({ hovered: seq })
  }

  /** For an element that stands for an observation. */
  const hoverProps = (seq: number) => ({
    onPointerEnter: () => hover(seq),
    onPointerLeave: () => hover(),
    onFocus: () => hover(seq),
    onBlur: () => hover(),
  })

  runs.subscribe(({ run, selected }, before) => {
    if (selected !== before.selected && Number(selected) !== store.getState().hovered) hover()
    if (run) catchUp()
    else if (before.run) clear()
  })

  return { ...store, advise, hover, hoverProps }
}
