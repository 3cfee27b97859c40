import { X } from 'lucide-react'
import { useFilter, useSetFilter } from '@/components/state/run-filter'
import { Button } from '@/components/ui/button'
import { Select } from '@/components/ui/fields/fields'
import { type Label, labelConditionsOf } from '@/lib/trace/listing/run-filter'
import { MOST_OPTIONS, selectLook } from '@/components/ui/fields/filter-fields'

const wordsOf = (condition: string) => condition.replace(/^([^=]*)=$/, 'no $1').replace('=', ': ')

/** Adds a label to the filter, and shows each one that is in it as a button that takes it out. */
export function LabelFilter({ labels }: { labels: Label[] }) {
  const filter = useFilter()
  const setFilter = useSetFilter()
  const chosen = labelConditionsOf(filter)
  const set = (conditions: string[]) => setFilter({ ...filter, label: conditions.join('\n') || undefined })
  const keyOf = (condition: string) => condition.split('=', 1)[0]
  const used = labels.flatMap(([kind, value]) => (kind === 'label' && keyOf(value) !== 'service' ? value : []))
  const offered = used.slice(0, MOST_OPTIONS).toSorted((a, b) => a.localeCompare(b))
  return (
    <>
      <Select
        bare
        label="Label"
        disabled={offered.length === 0}
        className={selectLook(false)}
        value=""
        options={[
          ['', chosen.length > 0 ? 'Another label' : 'Any label'],
          ...offered.map((value) => [value, wordsOf(value)] as const),
        ]}
        onChange={(value) => set([...chosen.filter((other) => keyOf(other) !== keyOf(value)), value])}
      />
      {chosen.map((condition) => (
        <Button
          key={condition}
          small
          icon={X}
          className="max-w-72 border-ink"
          label={`Stop filtering by ${wordsOf(condition)}`}
          onClick={() => set(chosen.filter((other) => other !== condition))}
        >
          <span className="truncate">{wordsOf(condition)}</span>
        </Button>
      ))}
    </>
  )
}
