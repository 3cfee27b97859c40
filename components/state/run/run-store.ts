import { createStore } from 'zustand'
import { mapInSteps, type Steps } from '@/lib/cost/steps'
import type { TailLine } from '@/lib/engine/runs/tail-run'
import { applyEvent, foldEvents } from '@/lib/trace/fold'
import type { Hold } from '@/lib/trace/hold'
import { type Call, type Run, statusOf } from '@/lib/trace/run'
import { endOf, isFailure } from '@/lib/trace/step'
import { type Layout, layOut, layoutInSteps, type Placed } from './layout'

export interface TableState {
  /** A column, with a minus for the largest first. Empty for the run's own order. */
  sort: string
  find: string
  /** Whether a group is unfolded, where the person has said. */
  open: Record<string, boolean>
}

export interface RunState {
  id?: string
  /** Changed in place as events come. `layout` is new each time, so whatever shows the run watches that. */
  whole?: Run
  /** `whole`, or while rewound a copy of it as it stood at the selected step. The chat, meters and bill show this. */
  run?: Run
  layout?: Layout
  /** What has streamed from the model call that began at event `seq`. */
  draft?: Extract<TailLine, { type: 'draft' }>
  /** A step's id. Without one, the latest step is shown. */
  selected?: string
  /** Call id → whether its sub-agent is unfolded, where the person has said. */
  unfolded: Record<string, boolean>
  /** Until it is chosen, by the person or on opening a run, the graph is shown. */
  view?: 'graph' | 'table'
  table: TableState
  /** What the proxy holds for the person, after the run's last step. */
  held?: Pick<Hold, 'stage' | 'model'> & { results: string[] }
  /** Why the run cannot be followed just now. */
  trouble?: { message: string; final: boolean }
  /** The pane in front, where there is room for only one. */
  pane: string
}

export const shownNode = ({ layout, selected }: RunState): Placed | undefined =>
  layout?.byId.get(selected ?? '') ?? layout?.nodes.at(-1)

export const isUnfolded = (call: Call, unfolded: RunState['unfolded']): boolean => unfolded[call.id] ?? !call.observed

/** A run of so many tool calls opens in the table. */
const LONG_RUN_CALLS = 20

export const openingView = (run: Run | undefined): RunState['view'] =>
  run && (run.calls.size >= LONG_RUN_CALLS ? 'table' : 'graph')

const PLAIN_TABLE: TableState = { sort: '', find: '', open: {} }

const wentWrong = ({ step }: Placed) =>
  isFailure(step) || (step.kind === 'stop' && step.turn.stopped?.reason !== 'answered')

type Read = Pick<RunState, 'whole' | 'draft'>
type Prepared = Read & Pick<RunState, 'layout'>

function takeLine(read: Read, line: TailLine): void {
  const { whole, draft } = read
  if (line.type === 'draft')
    read.draft =
      draft?.seq === line.seq
        ? { ...line, text: draft.text + line.text, reasoning: draft.reasoning + line.reasoning }
        : line
  else if (whole) applyEvent(whole, line)
  else read.whole = foldEvents([line])
}

export type RunStore = ReturnType<typeof createRunStore>

/** One run's events and selection. It asks the server for nothing. */
export function createRunStore() {
  const store = createStore<RunState>(() => ({ unfolded: {}, table: PLAIN_TABLE, pane: 'Turn' }))
  const { getState, setState } = store

  const reset = (id?: string, selected?: string): void =>
    setState(({ pane }) => ({ id, selected, unfolded: {}, table: PLAIN_TABLE, pane }), true)

  function redraw(change: Partial<RunState>): void {
    const { whole, unfolded } = { ...getState(), ...change }
    setState({ ...change, layout: whole && layOut(whole, (call) => isUnfolded(call, unfolded)) })
  }

  const unfold = (call: string, open: boolean): void => redraw({ unfolded: { ...getState().unfolded, [call]: open } })

  const changeTable = (change: Partial<TableState>): void =>
    setState(({ table }) => ({ table: { ...table, ...change } }))

  /** Selects the step of an event, unfolding the sub-agents that it is in. A rewound run goes to that step too. */
  function select(step: string | number | undefined, { rewind }: { rewind?: boolean } = {}): void {
    const { whole, run, layout } = getState()
    const selected = step?.toString()
    const seq = Number.parseInt(selected ?? '')
    if (selected !== undefined && !layout?.byId.has(selected))
      for (let call = whole?.calls.get(whole.events[seq]?.thread ?? ''); call; call = call.iteration.turn.thread.parent)
        unfold(call.id, true)

    const node = (rewind ?? run !== whole) && getState().layout?.byId.get(selected ?? '')
    const count = node ? endOf(node.step, seq) + 1 : Infinity
    setState({ selected, run: whole && count < whole.events.length ? foldEvents(whole.events.slice(0, count)) : whole })
  }

  /** Selects a step from somewhere other than the graph, and brings the inspector forward. */
  function inspect(step: string | number): void {
    select(step)
    setState({ pane: 'Inspector' })
  }

  function selectNeighbour(by: 1 | -1): void {
    const next = getState().layout?.nodes[(shownNode(getState())?.index ?? 0) + by]
    if (next) select(next.id)
  }

  /** A finished run opens on the step in its address, else on its first failure, else on its first decision. */
  function selectOpeningStep(): void {
    const { run, layout, selected, view = openingView(run) } = getState()
    setState({ view })
    if (selected !== undefined || !run || statusOf(run) !== 'stopped') return select(selected)
    const nodes = layout?.nodes ?? []
    select((nodes.find(wentWrong) ?? nodes.find(({ step }) => step.kind === 'decide'))?.id)
  }

  function showLines(lines: readonly TailLine[]): void {
    const state = getState()
    const read = { whole: state.whole, draft: state.draft }
    const before = state.whole?.events.length
    for (const line of lines) takeLine(read, line)
    if (read.whole?.events.length === before) setState({ draft: read.draft })
    else redraw({ ...read, run: state.run === state.whole ? read.whole : state.run })
  }

  /** Whether the proxy is still recording the run. */
  function showLive(isLive: boolean): void {
    const { whole } = getState()
    const trace = whole?.imported && whole.main.trace
    if (!trace || Boolean(trace.isLive) === isLive) return
    trace.isLive = isLive
    redraw({})
  }

  /** Reads a run from its start, for `showWhole`. It changes nothing on screen. */
  function* prepare(lines: readonly TailLine[]): Steps<Prepared> {
    const read: Read = { whole: undefined, draft: undefined }
    yield* mapInSteps(lines, (line) => takeLine(read, line))
    const isOpen = (call: Call) => isUnfolded(call, getState().unfolded)
    return { ...read, layout: read.whole && (yield* layoutInSteps(read.whole, isOpen)) }
  }

  /** Shows a run at one stroke. In place of another form of it, it keeps what is selected, unfolded and rewound. */
  function showWhole(prepared: Prepared): void {
    const { run, whole, selected } = getState()
    setState({ ...prepared, run: prepared.whole })
    select(selected, { rewind: run !== whole })
  }

  return {
    ...store,
    reset,
    unfold,
    changeTable,
    select,
    inspect,
    selectNeighbour,
    selectOpeningStep,
    showLines,
    showLive,
    prepare,
    showWhole,
  }
}
