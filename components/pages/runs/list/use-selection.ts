import { useState } from 'react'
import { useCaller } from '@/components/api/access-store'
import { searchOf, useFilter } from '@/components/state/run-filter'
import type { Overview } from '@/lib/engine/answer-schemas'
import type { RunSelection } from '@/lib/engine/runs/runs'
import type { RunListing } from '@/lib/trace/listing/listing'

/** The runs in `ticked`. With `all`, every run that matched when the overview was made, except those. */
interface Chosen {
  ticked: RunListing[]
  all?: Pick<Overview, 'runs' | 'version'>
}

export function useSelection() {
  const filter = useFilter()
  const caller = useCaller()
  const [chosen, setChosen] = useState<Chosen & { query?: string }>({ ticked: [] })
  // Another filter may hide what was selected, and nothing unseen should be deleted.
  const { ticked, all }: Chosen = chosen.query === searchOf(filter) ? chosen : { ticked: [] }
  const choose = (next: Chosen) => setChosen({ ...next, query: searchOf(filter) })
  const ids = ticked.map(({ id }) => id)
  const isOwn = (owner?: string) => owner === caller?.person.id
  const runs: RunSelection = all ? { filter, upTo: all.version, except: ids } : { ids }
  return {
    runs,
    count: all ? all.runs - ids.length : ids.length,
    has: (id: string) => ids.includes(id) !== Boolean(all),
    /** A member deletes their own runs and those that are nobody's. */
    mayDelete:
      caller?.role !== 'member' || (all ? isOwn(filter.owner) : ticked.every(({ owner }) => !owner || isOwn(owner))),
    choose,
    toggle(run: RunListing, on: boolean) {
      const others = ticked.filter(({ id }) => id !== run.id)
      choose({ all, ticked: on === Boolean(all) ? others : [...others, run] })
    },
  }
}
export type Selection = ReturnType<typeof useSelection>
