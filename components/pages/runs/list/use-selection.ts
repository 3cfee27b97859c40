import { useState } from 'react'
import { searchOf, useFilter } from '@/components/state/run-filter'
import type { Overview } from '@/lib/engine/answer-schemas'
import type { RunSelection } from '@/lib/engine/runs/runs'

/** The runs in `ids`. With `all`, every run that matched when the overview was made, except those. */
interface Chosen {
  ids: string[]
  all?: Pick<Overview, 'runs' | 'version'>
}

export function useSelection() {
  const filter = useFilter()
  const [chosen, setChosen] = useState<Chosen & { query?: string }>({ ids: [] })
  // Another filter may hide what was selected, and nothing unseen should be deleted.
  const { ids, all }: Chosen = chosen.query === searchOf(filter) ? chosen : { ids: [] }
  const choose = (next: Chosen) => setChosen({ ...next, query: searchOf(filter) })
  const runs: RunSelection = all ? { filter, upTo: all.version, except: ids } : { ids }
  return {
    runs,
    count: all ? all.runs - ids.length : ids.length,
    has: (id: string) => ids.includes(id) !== Boolean(all),
    choose,
    toggle(id: string, on: boolean) {
      const others = ids.filter((other) => other !== id)
      choose({ all, ids: on === Boolean(all) ? others : [...others, id] })
    },
  }
}
export type Selection = ReturnType<typeof useSelection>
