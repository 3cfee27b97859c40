import { usePeople } from '@/components/state/people'
import { useFilter, useSetFilter } from '@/components/state/run-filter'
import { Select } from '@/components/ui/fields/fields'
import { selectLook } from '@/components/ui/fields/filter-fields'

export function PersonFilter() {
  const filter = useFilter()
  const setFilter = useSetFilter()
  const people = usePeople()
  if (!people) return null
  const { owner = '' } = filter
  const ids = new Set(['', ...people.all.map(({ id }) => id), owner])
  return (
    <Select
      bare
      label="Person"
      className={selectLook(owner)}
      value={owner}
      options={[...ids].map((id) => [id, id ? people.nameOf(id) : 'Any person'])}
      onChange={(id) => setFilter({ ...filter, owner: id })}
    />
  )
}
