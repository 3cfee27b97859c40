import { createSerializer, parseAsString, useQueryStates } from 'nuqs'
import type { ComponentProps } from 'react'
import { Link } from '@/components/ui/link'
import { FILTER_NAMES } from '@/lib/trace/listing/filter-parts'
import type { RunFilter } from '@/lib/trace/listing/run-filter'

export const searchOf = (parts: Record<string, string | undefined>): string =>
  String(new URLSearchParams(Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : []))))

const paramsOf = (names: readonly string[]) =>
  Object.fromEntries(names.map((name) => [name, parseAsString.withDefault('')]))

const PARAMS = paramsOf(FILTER_NAMES)

/** How the matching runs are shown. `a` and `b` are the two sides that are compared. */
const VIEW_NAMES = ['tab', 'by', 'show', 'sort', 'compare', 'a', 'b', 'advice'] as const
export type RunsView = Partial<Record<(typeof VIEW_NAMES)[number], string>>
const VIEW_PARAMS = paramsOf(VIEW_NAMES)

const serialize = createSerializer({ ...PARAMS, ...VIEW_PARAMS })

export const listAddress = (parts: RunFilter & RunsView): string => serialize('/runs', parts)

/** The filter in this page's address. The server checks its values. */
export function useFilter(): RunFilter {
  const [parts] = useQueryStates(PARAMS)
  return Object.fromEntries(FILTER_NAMES.map((name) => [name, parts[name] || undefined]))
}

/** Replaces the filter. */
export function useSetFilter() {
  const [, setParts] = useQueryStates(PARAMS)
  return (filter: Record<string, string | undefined>, history: 'push' | 'replace' = 'push'): void =>
    void setParts(Object.fromEntries(FILTER_NAMES.map((name) => [name, filter[name] ?? null])), { history })
}

/** The view in this page's address, and a way to change parts of it. An empty part goes back to its default. */
export function useRunsView(): [RunsView, (change: RunsView) => void] {
  const [parts, setParts] = useQueryStates(VIEW_PARAMS)
  return [
    Object.fromEntries(VIEW_NAMES.map((name) => [name, parts[name] || undefined])),
    (change) => void setParts(change),
  ]
}

/** A figure that leads to its runs: those of the current filter, narrowed by `to`. */
export function FilterLink({ to, ...link }: { to: RunFilter & RunsView } & Omit<ComponentProps<typeof Link>, 'href'>) {
  const href = listAddress({ ...useFilter(), ...useRunsView()[0], ...to })
  return <Link href={href} scroll={false} className="link" {...link} />
}
