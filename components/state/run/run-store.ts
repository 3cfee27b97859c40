import { create } from 'zustand'
import type { TailLine } from '@/lib/engine/runs/tail-run'
import { applyEvent, foldEvents } from '@/lib/trace/fold'
import { type Call, type Run, type RunStatus, statusOf } from '@/lib/trace/run'
import { endOf, isFailure } from '@/lib/trace/step'
import { type Layout, layOut, type Placed } from './layout'

interface WorkbenchState {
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
  /** Why the run cannot be followed just now. */
  trouble?: { message: string; final: boolean }
  /** The pane in front, where there is room for only one. */
  pane: string
}

const EMPTY = {
  id: undefined,
  whole: undefined,
  run: undefined,
  layout: undefined,
  draft: undefined,
  selected: undefined,
  unfolded: {},
  trouble: undefined,
}

export const useWorkbench = create<WorkbenchState>(() => ({ ...EMPTY, pane: 'Turn' }))

export const resetWorkbench = (id?: string, selected?: string): void =>
  useWorkbench.setState({ ...EMPTY, id, selected })

/** The run on screen. The caller renders again whenever it grows. */
export function useRun(): Run | undefined {
  useWorkbench((state) => state.layout)
  return useWorkbench((state) => state.run)
}

export const useStatus = (): RunStatus | undefined => useWorkbench(({ whole }) => whole && statusOf(whole))

export const useRewound = (): boolean => useWorkbench(({ run, whole }) => run !== whole)

export const shownNode = ({ layout, selected }: WorkbenchState): Placed | undefined =>
  layout?.byId.get(selected ?? '') ?? layout?.nodes.at(-1)

export const isUnfolded = (call: Call, unfolded: WorkbenchState['unfolded']): boolean =>
  unfolded[call.id] ?? !call.observed

function redraw(change: Partial<WorkbenchState>): void {
  const { whole, unfolded } = { ...useWorkbench.getState(), ...change }
  useWorkbench.setState({ ...change, layout: whole && layOut(whole, (call) => isUnfolded(call, unfolded)) })
}

export const unfold = (call: string, open: boolean): void =>
  redraw({ unfolded: { ...useWorkbench.getState().unfolded, [call]: open } })

/** Selects the step of an event, unfolding the sub-agents that it is in. A rewound run goes to that step too. */
export function select(step: string | number | undefined, { rewind }: { rewind?: boolean } = {}): void {
  const { whole, run, layout } = useWorkbench.getState()
  const selected = step?.toString()
  const seq = Number.parseInt(selected ?? '')
  if (selected !== undefined && !layout?.byId.has(selected))
    for (let call = whole?.calls.get(whole.events[seq]?.thread ?? ''); call; call = call.iteration.turn.thread.parent)
      unfold(call.id, true)

  const node = (rewind ?? run !== whole) && useWorkbench.getState().layout?.byId.get(selected ?? '')
  const count = node ? endOf(node.step, seq) + 1 : Infinity
  useWorkbench.setState({
    selected,
    run: whole && count < whole.events.length ? foldEvents(whole.events.slice(0, count)) : whole,
  })
}

/** Selects a step from somewhere other than the graph, and brings the inspector forward. */
export function inspect(step: string | number): void {
  select(step)
  useWorkbench.setState({ pane: 'Inspector' })
}

export function showLines(lines: readonly TailLine[]): void {
  const state = useWorkbench.getState()
  let { whole, draft } = state
  const before = whole?.events.length
  for (const line of lines) {
    if (line.type !== 'draft') {
      if (whole) applyEvent(whole, line)
      else whole = foldEvents([line])
    } else if (draft?.seq === line.seq)
      draft = { ...line, text: draft.text + line.text, reasoning: draft.reasoning + line.reasoning }
    else draft = line
  }
  if (whole?.events.length === before) useWorkbench.setState({ draft })
  else redraw({ whole, draft, run: state.run === state.whole ? whole : state.run })
}

/** A finished run opens on the step in its address, else on its first failure, else on its first decision. */
export function selectOpeningStep(): void {
  const { run, layout, selected } = useWorkbench.getState()
  if (selected !== undefined || !run || statusOf(run) !== 'stopped') return select(selected)
  const nodes = layout?.nodes ?? []
  const isBadStop = ({ step }: Placed) => step.kind === 'stop' && step.turn.stopped?.reason !== 'answered'
  select(
    (nodes.find((node) => isFailure(node.step) || isBadStop(node)) ?? nodes.find(({ step }) => step.kind === 'decide'))
      ?.id,
  )
}
