import { createSerializer, parseAsString, useQueryStates } from 'nuqs'
import type { ComponentProps } from 'react'
import { Link } from '@/components/ui/link'
import { RunFilter } from '@/lib/trace/listing/run-filter'

export const searchOf = (parts: Record<string, string | undefined>): string =>
  String(new URLSearchParams(Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : []))))

const NAMES = RunFilter.keyof().options
const PARAMS = Object.fromEntries([...NAMES, 'before'].map((name) => [name, parseAsString.withDefault('')]))
const serialize = createSerializer(PARAMS)

export const listAddress = (parts: RunFilter & { before?: string }): string => serialize('/runs', parts)

/** The filter in this page's address. The server checks its values. */
export function useFilter(): RunFilter {
  const [parts] = useQueryStates(PARAMS)
  return Object.fromEntries(NAMES.map((name) => [name, parts[name] || undefined]))
}

/** Replaces the filter, and goes back to the first page of runs. */
export function useSetFilter() {
  const [, setParts] = useQueryStates(PARAMS)
  return (filter: Record<string, string | undefined>, history: 'push' | 'replace' = 'push'): void =>
    void setParts(Object.fromEntries(Object.keys(PARAMS).map((name) => [name, filter[name] ?? null])), { history })
}

/** A figure that leads to its runs: those of the current filter, narrowed by `to`. */
export function FilterLink({ to, ...link }: { to: RunFilter } & Omit<ComponentProps<typeof Link>, 'href'>) {
  const href = listAddress({ ...useFilter(), ...to })
  return <Link href={href} scroll={false} className="link" {...link} />
}
