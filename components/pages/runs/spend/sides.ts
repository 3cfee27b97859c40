import type { RunsView } from '@/components/state/run-filter'
import type { RunFilter } from '@/lib/trace/listing/run-filter'
import { groupFilter, type Spend } from '@/lib/trace/listing/spend'
import { iso } from '@/lib/base/local-day'

// In the address, a group is `BY=KEY`, and a period is `FROM..TO` with either end left open.

export const groupSide = (by: string, key: string): string => `${by}=${key}`

export const periodOf = (side: string): Record<'from' | 'to', string | undefined> => {
  const [from, to] = side.split('..')
  return { from: from || undefined, to: to || undefined }
}

export const comparableKeys = ({ by, groups }: Spend): string[] =>
  groups.flatMap(({ key }) => (groupFilter({}, by, key) ? key : []))

/** The two costliest groups, with the one that was seen earlier first. */
function usualGroups(spend: Spend): string[] {
  const firstSeen = (key: string) => {
    const place = spend.groups.findIndex((group) => group.key === key)
    return spend.periods.findIndex(({ groups }) => groups[place]?.tokens)
  }
  return comparableKeys(spend)
    .slice(0, 2)
    .toSorted((a, b) => firstSeen(a) - firstSeen(b))
}

/** Where cost per run shifted, or else the middle of the periods that have runs. */
function usualSplit({ shift, periods }: Spend): string {
  const used = periods.filter(({ runs }) => runs > 0)
  return iso(shift?.at ?? used[Math.floor(used.length / 2)]?.from ?? 0)
}

/** What the address asks to compare, with the usual choice for any part that it leaves open. */
export function sidesOf(view: RunsView, spend: Spend, filter: RunFilter) {
  const { by } = spend
  const given = [view.a, view.b]
  const groups = usualGroups(spend)
  const hasGroups = groups.length === 2
  if (hasGroups && (view.compare ?? (view.by ? 'groups' : 'periods')) === 'groups') {
    const keys = given.map((side, index) =>
      side?.startsWith(`${by}=`) ? side.slice(by.length + 1) : (groups[index] ?? ''),
    )
    return {
      kind: 'groups',
      hasGroups,
      sides: keys.map((key) => groupSide(by, key)),
      filters: keys.map((key) => groupFilter(filter, by, key) ?? filter),
    } as const
  }
  const split = usualSplit(spend)
  const usual = [`${filter.from ?? ''}..${split}`, `${split}..${filter.to ?? ''}`]
  const sides = usual.map((side, index) =>
    given[index]?.includes('..') && !given[index].includes('=') ? given[index] : side,
  )
  return {
    kind: 'periods',
    hasGroups,
    sides,
    filters: sides.map((side): RunFilter => ({ ...filter, ...periodOf(side) })),
  } as const
}
