import { useMemo } from 'react'
import type { Layout } from '@/components/state/run/layout'
import { shownNode } from '@/components/state/run/run-store'
import { useBillState, useRunState, useRunView } from '@/components/state/run/run-view'
import { percent } from '@/components/ui/charts/swatch'
import { formatCount } from '@/lib/base/format'
import type { Billed } from '@/components/state/run/bill-store'
import { isFailure } from '@/lib/trace/step'

const COLUMNS = 240

/** Paths in a box `COLUMNS` wide and 1 high. Each column covers as many lines of the graph as the next. */
function marksOf({ lines }: Layout, billed: Billed | undefined) {
  const columns = Math.min(COLUMNS, lines.length)
  const spent = Array.from({ length: columns }, () => 0)
  const turns = new Set<number>()
  const errors = new Set<number>()
  for (const [index, { nodes, title, depth }] of lines.entries()) {
    const column = Math.floor((index / lines.length) * columns)
    if (title && depth === 0 && index > 0) turns.add(column)
    for (const { id, step } of nodes) {
      if (isFailure(step)) errors.add(column)
      const agent = step.kind === 'call' && billed?.bill.agents.get(step.call.id)
      // An unfolded sub-agent's model calls have lines of their own.
      const amount = agent && (lines[index + 1]?.depth ?? 0) <= depth ? agent : billed?.calls.get(Number(id))
      spent[column] = (spent[column] ?? 0) + ((billed?.bill.knownUsd ? amount?.knownUsd : amount?.tokens) ?? 0)
    }
  }
  const most = Math.max(...spent) || 1
  const bar = (column: number, top: number, height: number) => `M${column} ${top}h0.85v${height}h-0.85z`
  return {
    columns,
    spent: spent.map((value, column) => bar(column, 1, (-0.8 * value) / most)).join(''),
    errors: [...errors].map((column) => bar(column, 0, 0.16)).join(''),
    turns: [...turns].map((column) => `M${column} 0v1`).join(''),
  }
}

/** The whole graph in one strip, to jump by: what each stretch cost, its errors, and where turns begin. */
export function Overview({ layout }: { layout: Layout }) {
  const { select } = useRunView()
  const billed = useBillState((state) => state.billed)
  const marks = useMemo(() => marksOf(layout, billed), [layout, billed])
  const { lines } = layout
  const shown = useRunState((state) => shownNode(state)?.line)
  const at = shown ? lines.indexOf(shown) : 0
  return (
    <div className="flex h-8 shrink-0 items-center gap-2 border-t px-3 text-xs text-muted">
      Overview
      <div
        title="Bars are cost, red marks are errors, and lines begin turns. Press or drag to jump."
        className="relative h-6 flex-1 rounded-xs bg-sunken outline-call has-focus-visible:outline-2"
      >
        <svg aria-hidden viewBox={`0 0 ${marks.columns} 1`} preserveAspectRatio="none" className="size-full">
          <path d={marks.turns} vectorEffect="non-scaling-stroke" className="stroke-wire" />
          <path d={marks.spent} className="fill-kind-model" />
          <path d={marks.errors} className="fill-bad" />
        </svg>
        <span className="absolute inset-y-0 w-0.5 bg-ink" style={{ left: percent((at + 0.4) / lines.length) }} />
        <input
          type="range"
          aria-label="Jump to a row"
          aria-valuetext={`Row ${formatCount(at + 1)} of ${formatCount(lines.length)}`}
          min={0}
          max={lines.length - 1}
          value={at}
          onChange={({ target }) =>
            select(lines.slice(target.valueAsNumber).find(({ nodes }) => nodes[0])?.nodes[0]?.id)
          }
          className="absolute inset-0 size-full cursor-col-resize opacity-0"
        />
      </div>
    </div>
  )
}
