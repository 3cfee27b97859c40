import { ChevronsDownUp, ChevronsUpDown } from 'lucide-react'
import { useMemo } from 'react'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { IconButton } from '@/components/ui/button'
import { formatCount, plural } from '@/lib/base/format'
import { costWords } from '@/lib/cost/prices/price-words'
import { amountOf, type CallRow } from './call-rows'
import { groupsIn, type TableLine } from './table-lines'

interface ControlsProps {
  turns: CallRow[]
  lines: TableLine[]
  count: number
  money: boolean
  setOpen: (keys: string[], open: boolean) => void
}

export function TableControls({ turns, lines, count, money, setOpen }: ControlsProps) {
  const { changeTable } = useRunView()
  const { find, sort } = useRunState((state) => state.table)
  const isFiltered = find.trim() !== ''
  const found = useMemo(() => (isFiltered ? amountOf(lines.map(({ row }) => row)) : undefined), [isFiltered, lines])
  // It folds from the inside out. A run's only turn stays open, or nothing would be left to see.
  const hasOpenGroup = lines.some(({ open, depth }) => open && depth > 0)
  const isOpen = hasOpenGroup || (turns.length > 1 && lines.some(({ open }) => open))
  const keys = () => groupsIn(hasOpenGroup ? turns.flatMap(({ rows }) => rows) : turns).map(({ key }) => key)
  return (
    <div className="flex min-w-0 flex-1 items-center gap-2 text-xs">
      <input
        type="search"
        aria-label="Filter the calls"
        placeholder="Filter the calls"
        title="By tool, argument or outcome"
        value={find}
        onChange={({ target }) => changeTable({ find: target.value })}
        className="control min-h-6.5! max-w-44 min-w-20! py-0!"
      />
      <IconButton
        icon={isOpen ? ChevronsDownUp : ChevronsUpDown}
        label={hasOpenGroup ? 'Fold sub-agents and repeats' : isOpen ? 'Fold the turns' : 'Unfold all'}
        disabled={isFiltered || sort !== ''}
        onClick={() => setOpen(keys(), !isOpen)}
      />
      <output aria-label="Calls shown" className="truncate text-muted tabular-nums">
        {isFiltered && `${formatCount(lines.length)} of `}
        {plural(count, 'call')}
        {found && ` · ${money ? costWords(found) : plural(found.tokens, 'token')}`}
      </output>
    </div>
  )
}
