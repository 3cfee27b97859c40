import { preview } from '@/lib/base/format'
import { atOnce, mapInSteps, type Steps } from '@/lib/cost/steps'
import { messageText } from '@/lib/trace/words/message-text'
import { callId } from '@/lib/trace/reply'
import { type Call, hasSampled, type Iteration, type Run, type Turn } from '@/lib/trace/run'
import type { Step } from '@/lib/trace/step'
import { traceAt } from '@/lib/trace/traced'

export const NODE_HEIGHT = 72
export const SMALL_HEIGHT = 32
const ROW_GAP = 36
const STACK_GAP = 14
const TITLE_HEIGHT = 22

/** One horizontal run of nodes. An iteration's row is one line, or more when calls stack or are retried. */
export interface GraphLine {
  top: number
  height: number
  /** How deep in sub-agents. */
  depth: number
  iteration?: number
  title?: string
  nodes: Placed[]
}

export interface Placed {
  /** The sequence number of the step's event. */
  id: string
  step: Step
  /** Decide, guard, call, observe. */
  lane: 0 | 1 | 2 | 3
  line: GraphLine
  small: boolean
  /** Its place in the walk through all steps. */
  index: number
  from?: Placed
  /** The loop's retries are free; the model's pay for the context again. */
  link?: 'free-retry' | 'paid-retry'
}

export interface Layout {
  lines: GraphLine[]
  nodes: Placed[]
  byId: Map<string, Placed>
  height: number
  /** Whether the guard lane is drawn. A trace has no steps for it. */
  guarded: boolean
}

/** Gives every step a lane and a line. Positions are arithmetic, and a node never moves once it is placed. */
export const layOut = (run: Run, isOpen: (call: Call) => boolean): Layout => atOnce(layoutInSteps(run, isOpen))

export function* layoutInSteps(run: Run, isOpen: (call: Call) => boolean): Steps<Layout> {
  const layout: Layout = { lines: [], nodes: [], byId: new Map(), height: 0, guarded: !run.imported }
  /** The sub-agents of a trace that no call is known to have started, the earliest last. */
  const detached = [...run.detached.values()].flatMap(({ turns }) => turns).toReversed()

  function addLine(turn: Turn, gap: number, height: number, label?: Pick<GraphLine, 'iteration' | 'title'>): GraphLine {
    const line = { top: layout.height + gap, height, depth: turn.thread.depth, nodes: [], ...label }
    layout.lines.push(line)
    layout.height = line.top + height
    return line
  }

  /** A node follows the one placed before it, unless told otherwise. */
  function place(
    id: number | string,
    step: Step,
    lane: Placed['lane'],
    line: GraphLine,
    rest?: Partial<Placed>,
  ): Placed {
    const { nodes } = layout
    const node = {
      id: String(id),
      step,
      lane,
      line,
      small: line.height === SMALL_HEIGHT,
      index: nodes.length,
      from: nodes.at(-1),
      ...rest,
    }
    nodes.push(node)
    layout.guarded ||= lane === 1
    line.nodes.push(node)
    layout.byId.set(node.id, node)
    return node
  }

  function placeCall(call: Call, first: GraphLine, decide: Placed | undefined): void {
    const { turn } = call.iteration
    let line = first
    let from = call.guard ? place(call.guard.seq, { kind: 'guard', turn, call }, 1, line, { from: decide }) : decide
    for (const [attempt, { started }] of call.attempts.entries()) {
      if (attempt > 0) line = addLine(turn, STACK_GAP + 8, NODE_HEIGHT)
      from = place(started.seq, { kind: 'call', turn, call, attempt }, 2, line, {
        from,
        link: attempt > 0 ? 'free-retry' : undefined,
      })
    }
    if (!call.guard && !call.observed && call.attempts.length === 0)
      place(call.id, { kind: 'call', turn, call, attempt: 0 }, 2, line, { from })
    const inner = call.thread && isOpen(call) ? call.thread.turns : []
    for (const innerTurn of inner) {
      atOnce(placeTurn(innerTurn, `${hasSampled(call) ? 'Sampling for' : 'Sub-agent'} ${call.request.name}`, from))
      from = layout.nodes.at(-1) ?? from
    }
    if (inner.length > 0 && call.observed) line = addLine(turn, ROW_GAP, NODE_HEIGHT)
    if (call.observed) place(call.observed.seq, { kind: 'observe', turn, call }, 3, line, { from })
  }

  function placeIteration({ turn, number, decisions, calls }: Iteration): void {
    for (const [attempt, decision] of decisions.entries()) {
      const { started, ended } = decision
      for (const [index, part] of (ended?.parts ?? []).entries())
        if (part.type === 'hosted')
          place(
            callId(started.seq, index),
            { kind: 'hosted', turn, decision, part },
            0,
            addLine(turn, ROW_GAP, SMALL_HEIGHT),
          )
      const line = addLine(turn, attempt > 0 ? STACK_GAP + 8 : ROW_GAP, NODE_HEIGHT, {
        iteration: attempt > 0 ? undefined : number,
      })
      const paid = attempt > 0 || (ended?.type === 'model-replied' && calls.some((call) => call.modelRetry > 0))
      place(started.seq, { kind: 'decide', turn, decision }, 0, line, { link: paid ? 'paid-retry' : undefined })
    }
    const decide = decisions.length > 0 ? layout.nodes.at(-1) : undefined
    for (const [index, call] of calls.entries()) {
      // An imported call is drawn even if it never ran. In a fork, it is drawn only once our loop has handled it.
      const isLeft =
        run.imported ?? (number < turn.iterations.length && traceAt(turn, { seq: Number.parseInt(call.id) }))
      if (!(call.guard ?? call.observed ?? call.attempts[0] ?? isLeft)) continue
      const line =
        index > 0
          ? addLine(turn, STACK_GAP, NODE_HEIGHT)
          : (decide?.line ?? addLine(turn, ROW_GAP, NODE_HEIGHT, { iteration: number }))
      placeCall(call, line, decide ?? layout.nodes.at(-1))
    }
  }

  function placeDetached(within: Turn, before: number): void {
    for (
      let turn = detached.at(-1);
      turn?.thread.within === within && turn.started.seq < before;
      turn = detached.at(-1)
    ) {
      detached.pop()
      atOnce(placeTurn(turn, 'Sub-agent, caller not recorded'))
    }
  }

  function* placeTurn(turn: Turn, name: string, from?: Placed): Steps<void> {
    const { input, pack, output, stopped } = turn
    const title = [name, preview(messageText(turn.started.content), 120)].filter(Boolean).join(' · ')
    const head = addLine(turn, TITLE_HEIGHT + (layout.height > 0 ? ROW_GAP : 6), SMALL_HEIGHT, { title })
    if (input) place(input.seq, { kind: 'input', turn }, 1, head, { from })
    if (pack) place(pack.seq, { kind: 'pack', turn }, 2, head, input ? {} : { from })
    yield* mapInSteps(turn.iterations, (iteration) => {
      placeDetached(turn, iteration.decisions[0]?.started.seq ?? Number.parseInt(iteration.calls[0]?.id ?? ''))
      placeIteration(iteration)
    })
    placeDetached(turn, Infinity)

    const last = layout.nodes.at(-1)
    if (!last || !(output ?? stopped)) return
    const line =
      last.lane < 2 && last.step.turn === turn ? last.line : addLine(turn, ROW_GAP, output ? NODE_HEIGHT : SMALL_HEIGHT)
    if (output) place(output.seq, { kind: 'output', turn }, 1, line)
    if (stopped) place(stopped.seq, { kind: 'stop', turn }, 2, line, { small: true })
  }

  for (const [index, turn] of run.main.turns.entries()) {
    yield* placeTurn(turn, `Turn ${index + 1}`)
    yield
  }
  layout.height += ROW_GAP
  return layout
}

/** The lines that reach into the span from `top` to `bottom`. */
export function linesBetween({ lines }: Layout, top: number, bottom: number): GraphLine[] {
  const firstBelow = (y: number) => {
    let low = 0
    let high = lines.length
    while (low < high) {
      const middle = (low + high) >> 1
      if ((lines[middle]?.top ?? 0) < y) low = middle + 1
      else high = middle
    }
    return low
  }
  return lines.slice(firstBelow(top - NODE_HEIGHT), firstBelow(bottom))
}
