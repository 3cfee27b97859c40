import { keepPreviousData } from '@tanstack/react-query'
import { useApi } from '@/components/api/queries'
import { useFilter, useRunsView } from '@/components/state/run-filter'
import { type Bound, Select } from '@/components/ui/fields/fields'
import { Pending } from '@/components/ui/notice'
import type { Spend } from '@/lib/trace/listing/spend'
import { QuietField } from '@/components/ui/fields/filter-fields'
import { ChangeTable } from './change-table'
import { byWords, useGroupName } from './group-words'
import { comparableKeys, groupSide, periodOf, sidesOf } from './sides'

/** As a `datetime-local` field takes it. */
function localTime(moment = ''): string {
  const date = new Date(moment)
  return Number.isNaN(date.getTime())
    ? ''
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

function PeriodFields({ name, value, onChange }: { name: string } & Bound<string>) {
  const period = periodOf(value)
  function set(edge: 'from' | 'to', typed: string) {
    const changed = { ...period, [edge]: localTime(typed) && new Date(typed).toISOString() }
    onChange(`${changed.from ?? ''}..${changed.to ?? ''}`)
  }
  return (
    <div className="grid grid-cols-2 gap-2">
      {(['from', 'to'] as const).map((edge) => (
        <QuietField
          key={edge}
          type="datetime-local"
          max="9998-12-31T23:59"
          label={`${name}: started ${edge === 'to' ? 'until' : 'from'}`}
          value={localTime(period[edge])}
          onChange={(typed) => set(edge, typed)}
        />
      ))}
    </div>
  )
}

export function CompareTab({ spend }: { spend: Spend }) {
  const [view, setView] = useRunsView()
  const {
    kind,
    hasGroups,
    sides,
    filters: [before = {}, after = {}],
  } = sidesOf(view, spend, useFilter())
  const options = { dependsOn: [spend.version], placeholderData: keepPreviousData }
  const { data, error } = useApi('POST /api/runs/compare', { body: { before, after } }, options)
  const { by } = spend
  const groupName = useGroupName(by)
  const [a, b] = sides
  return (
    <div className="grid lg:h-full lg:grid-cols-[27rem_minmax(0,1fr)]">
      <div className="space-y-2.5 p-3.5">
        <Select
          bare
          label="Compare"
          value={kind}
          disabled={!hasGroups}
          title={
            hasGroups
              ? undefined
              : `These runs are all in one group by ${byWords(by)}. Group them another way to compare two groups.`
          }
          options={[
            ['periods', 'Two periods'],
            ['groups', `Two groups by ${byWords(by)}`],
          ]}
          onChange={(compare) => setView({ compare, a: '', b: '' })}
        />
        {['Before', 'After'].map((name, index) => {
          const value = sides[index] ?? ''
          const onChange = (side: string) => setView({ compare: kind, a, b, [index ? 'b' : 'a']: side })
          if (kind === 'periods') return <PeriodFields key={name} {...{ name, value, onChange }} />
          const keys = new Set([...comparableKeys(spend), value.slice(by.length + 1)])
          return (
            <Select
              key={name}
              label={name}
              value={value}
              options={[...keys].map((key) => [groupSide(by, key), groupName(key)])}
              onChange={onChange}
            />
          )
        })}
      </div>
      <div className="min-h-0 overflow-auto max-lg:border-t lg:border-l">
        {data && !error ? (
          <ChangeTable comparison={data} filters={{ before, after }} />
        ) : (
          <div className="p-3.5">
            <Pending error={error}>Comparing…</Pending>
          </div>
        )}
      </div>
    </div>
  )
}
