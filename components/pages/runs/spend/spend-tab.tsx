import { usePeople } from '@/components/state/people'
import { useRunsView } from '@/components/state/run-filter'
import { Select } from '@/components/ui/fields/fields'
import { type Label, labelKeysOf } from '@/lib/trace/listing/run-filter'
import { BY_OWNER, type Spend } from '@/lib/trace/listing/spend'
import { selectLook } from '@/components/ui/fields/filter-fields'
import { byWords } from './group-words'
import { GroupTable } from './group-table'
import { measureOf } from './measure'
import { SpendChart } from './spend-chart'

export function GroupSelect({ labels }: { labels: Label[] }) {
  const [{ by = 'model' }, setView] = useRunsView()
  const owners = usePeople() ? [BY_OWNER] : []
  const keys = [...new Set(['model', 'tool', ...owners, ...labelKeysOf(labels).toSorted(), by])]
  return (
    <Select
      bare
      label="Group by"
      className={selectLook(false)}
      value={by}
      options={keys.map((key) => [key, `By ${byWords(key)}`])}
      onChange={(key) => setView({ by: key })}
    />
  )
}

export function MeasureSelect() {
  const [{ show = '' }, setView] = useRunsView()
  return (
    <Select
      bare
      label="Show"
      className={selectLook(false)}
      value={show}
      options={[
        ['', 'Cost'],
        ['tokens', 'Tokens'],
      ]}
      onChange={(value) => setView({ show: value })}
    />
  )
}

export function SpendTab({ spend }: { spend: Spend }) {
  const measure = measureOf(spend, useRunsView()[0].show)
  return (
    <div className="grid lg:h-full lg:grid-cols-[minmax(0,5fr)_minmax(0,4fr)]">
      <SpendChart spend={spend} measure={measure} />
      <div className="min-h-0 overflow-auto max-lg:border-t lg:border-l">
        <GroupTable spend={spend} measure={measure} />
      </div>
    </div>
  )
}
