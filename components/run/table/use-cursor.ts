import { type KeyboardEvent, type MouseEvent, useEffect, useEffectEvent, useMemo, useState } from 'react'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { type CallRow, rowKeyOf } from './call-rows'
import { isFlat, pathTo, type TableLine } from './table-lines'

const PAGE = 20

/** The current line, which follows the selected step, and the keys that move and fold it. */
export function useCursor(turns: CallRow[], lines: TableLine[]) {
  const { select, inspect, changeTable, getState } = useRunView()
  const selected = useRunState((state) => state.selected)
  const stepKey = useRunState(({ layout }) => {
    const node = layout?.byId.get(selected ?? '')
    return node && rowKeyOf(node.step)
  })
  // A group selects the same step as its first call, so the line that was picked is kept too.
  const [picked, setPicked] = useState<CallRow>()
  const isOneList = useRunState(({ table }) => isFlat(table))
  const key = picked && picked.step === selected && !isOneList ? picked.key : stepKey
  const path = useMemo(() => (key && pathTo(turns, key)) || [], [turns, key])
  const at = useMemo(
    () => lines.findLastIndex(({ row, open }) => row.key === key || (open === false && path.includes(row.key))),
    [lines, key, path],
  )

  const setOpen = (keys: string[], open: boolean) =>
    changeTable({ open: { ...getState().table.open, ...Object.fromEntries(keys.map((each) => [each, open])) } })
  const fold = ({ row, open }: TableLine) => open !== undefined && setOpen([row.key], !open)

  const uncover = useEffectEvent(() => lines[at] && lines[at].row.key !== key && setOpen(path.slice(0, -1), true))
  useEffect(() => void (key && uncover()), [key])

  function pick(line: TableLine | undefined, show: (step: string) => void = select): void {
    if (!line) return
    setPicked(line.row)
    show(line.row.step)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || event.altKey || event.ctrlKey || event.metaKey) return
    const line = lines[at]
    const goTo = (index: number) => pick(lines[Math.max(0, Math.min(index, lines.length - 1))])
    const outer = () => lines.findLast(({ depth }, index) => index < at && line && depth < line.depth)
    const actions: Partial<Record<string, () => unknown>> = {
      ArrowDown: () => goTo(at + 1),
      ArrowUp: () => goTo(at - 1),
      PageDown: () => goTo(at + PAGE),
      PageUp: () => goTo(at - PAGE),
      Home: () => goTo(0),
      End: () => goTo(Infinity),
      ArrowRight: () => (line?.open === false ? fold(line) : line?.open && goTo(at + 1)),
      ArrowLeft: () => (line?.open ? fold(line) : pick(outer())),
      ' ': () => line && fold(line),
      Enter: () => pick(line, inspect),
    }
    const action = actions[event.key]
    if (!action) return
    event.preventDefault()
    action()
  }

  /** A press selects a line. One on its arrow, or a second elsewhere on it, folds it. */
  function onClick({ target, detail }: MouseEvent): void {
    if (!(target instanceof Element)) return
    const line = lines[Number(target.closest('[role=row]')?.ariaRowIndex) - 2]
    const isOnArrow = target.closest('[data-fold]') !== null
    if (!line) return
    if (isOnArrow || detail === 2) fold(line)
    else pick(line, inspect)
  }

  return { at, selected, setOpen, onKeyDown, onClick }
}
