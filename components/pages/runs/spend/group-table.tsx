import { FilterLink, useFilter } from '@/components/state/run-filter'
import { percent, Swatch } from '@/components/ui/charts/swatch'
import { KnownCost } from '@/components/ui/content/known-cost'
import { rightAligned, TableHead } from '@/components/ui/table-head'
import { formatCount } from '@/lib/base/format'
import { groupFilter, type Paid, type Spend } from '@/lib/trace/listing/spend'
import { byWords, useGroupName } from './group-words'
import { groupColour, type Measure } from './measure'

/** The chart's legend, with each group's figures. */
export function GroupTable({ spend: { by, groups, others }, measure }: { spend: Spend; measure: Measure }) {
  const filter = useFilter()
  const groupName = useGroupName(by)
  const { of, runsIn, format } = measure
  const meanOf = (paid: Paid) => of(paid) / (runsIn(paid) || 1)
  const rows = [
    ...groups.map((group) => ({ ...group, name: groupName(group.key), to: groupFilter(filter, by, group.key) })),
    ...(others ? [{ ...others, name: 'All others', to: undefined }] : []),
  ]
  const most = Math.max(...rows.map(meanOf))
  function totalOf(paid: Paid) {
    if (runsIn(paid) === 0) return <span className="text-muted">{paid.unpriced > 0 ? 'no price' : 'example'}</span>
    return <KnownCost unpricedRuns={measure.name === 'Tokens' ? 0 : paid.unpriced}>{format(of(paid))}</KnownCost>
  }
  return (
    <table
      aria-label={`${measure.name} by ${byWords(by)}`}
      className="data-table whitespace-nowrap [&_:is(td,th)]:px-2 [&_td]:py-1"
    >
      <TableHead
        headings={[
          [byWords(by), 'first-letter:uppercase'],
          rightAligned('Runs'),
          rightAligned(measure.name),
          rightAligned('Per run'),
          [
            <span key="" className="sr-only">
              Per run, as a bar
            </span>,
            'max-sm:hidden',
          ],
        ]}
      />
      <tbody>
        {rows.map(({ name, to, ...paid }, place) => (
          <tr key={place} className="hover:bg-sunken">
            <td title={name} className="w-full max-w-0 normal-nums">
              <span className="flex items-center">
                <span className="shrink-0">
                  <Swatch colour={groupColour(place)} />
                </span>
                {/* A folder or a model is told from others by its end, so its start is what is cut. */}
                <span dir="rtl" className="truncate">
                  <bdi>
                    {to ? (
                      <FilterLink to={to} className="hover:underline">
                        {name}
                      </FilterLink>
                    ) : (
                      name
                    )}
                  </bdi>
                </span>
              </span>
            </td>
            <td className="text-right">{formatCount(paid.runs)}</td>
            <td className="text-right">{totalOf(paid)}</td>
            <td className="text-right">{runsIn(paid) > 0 ? format(meanOf(paid)) : '–'}</td>
            <td aria-hidden className="max-sm:hidden">
              <span className="block w-14">
                <span
                  className="block h-2 rounded-xs"
                  style={{ width: percent(meanOf(paid) / (most || 1)), backgroundColor: groupColour(place) }}
                />
              </span>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
