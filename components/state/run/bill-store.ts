import { createStore } from 'zustand'
import { type Bill, billOf, type ObservationBill } from '@/lib/cost/bill'
import type { CallBill } from '@/lib/cost/call-bill'
import type { Finding } from '@/lib/cost/findings'
import type { Resized } from '@/lib/cost/what-if/resized'
import type { Run } from '@/lib/trace/run'
import type { RunStore } from './run-store'

/** The bill of the run on screen. It is a new object whenever the run has changed. */
export interface Billed {
  run: Run
  bill: Bill
  findings: Finding[]
  /** The exact sizes under the cut that the findings price, once the server has given them. */
  slices?: Resized
  /** By the sequence number of their step. */
  calls: Map<number, CallBill>
  observations: Map<number, ObservationBill>
}

export interface BillState {
  billed?: Billed
  /** The step of the observation under the pointer or the keyboard's focus, anywhere in the view. */
  hovered?: number
}

/** After a bill slower than a frame, the next waits several times as long, so that a long live run stays smooth. */
const FRAME_MS = 16
const REST_FACTOR = 6
/** If a bill takes longer than this, it is delayed so that new steps are drawn first. */
const QUICK_MS = 2
const STEPS_FIRST_MS = 100

/** Findings need all of what-if, which is loaded only once there is a run. */
let findingsOf: ((bill: Bill, slices?: Resized) => Finding[]) | undefined

const bySeq = <Part extends { seq: number }>(parts: Part[]) => new Map(parts.map((part) => [part.seq, part]))

/** Keeps the bill of the run in `runs` up to date. */
export function createBillStore(runs: RunStore) {
  const store = createStore<BillState>(() => ({}))
  let billedEvents = 0
  let tookMs = 0
  let resting: ReturnType<typeof setTimeout> | undefined

  async function loadFindings(): Promise<void> {
    findingsOf = (await import('@/lib/cost/findings')).findingsOf
    const { billed } = store.getState()
    if (billed) store.setState({ billed: { ...billed, findings: findingsOf(billed.bill, billed.slices) } })
  }

  function refresh(): void {
    clearTimeout(resting)
    resting = undefined
    const { run } = runs.getState()
    if (run === store.getState().billed?.run && (run?.events.length ?? 0) === billedEvents) return
    billedEvents = run?.events.length ?? 0
    if (!run) return store.setState({}, true)
    if (!findingsOf) void loadFindings()
    const start = performance.now()
    const bill = billOf(run)
    const billed = {
      run,
      bill,
      findings: findingsOf?.(bill) ?? [],
      calls: bySeq(bill.calls),
      observations: bySeq(bill.observations),
    }
    tookMs = performance.now() - start
    if (tookMs > FRAME_MS) resting = setTimeout(refresh, tookMs * REST_FACTOR)
    store.setState({ billed })
  }

  function learnSlices(bill: Bill, slices: Resized): void {
    const { billed } = store.getState()
    if (billed?.bill === bill)
      store.setState({ billed: { ...billed, slices, findings: findingsOf?.(bill, slices) ?? [] } })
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
    const hasGrown = run && run === before.run && run.events.length > billedEvents
    if (hasGrown && tookMs > QUICK_MS) resting ??= setTimeout(refresh, STEPS_FIRST_MS)
    if (!run || resting === undefined) refresh()
  })

  return { ...store, learnSlices, hover, hoverProps }
}
