import Link from 'next/link'
import { useSearchParams } from 'next/navigation'
import type { ComponentProps } from 'react'
import { RunFilter } from '@/lib/trace/listing/run-filter'

export const queryOf = (parts: Record<string, string | undefined>): string =>
  String(new URLSearchParams(Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : []))))

export const listAddress = (parts: RunFilter & { before?: string }): string =>
  `/runs?${queryOf(parts)}`.replace(/\?$/, '')

/** The filter in this page's address. The server checks its values. */
export function useFilter(): RunFilter {
  const parts = useSearchParams()
  return Object.fromEntries(RunFilter.keyof().options.map((name) => [name, parts.get(name) ?? undefined]))
}

/** A figure that leads to its runs: those of the current filter, narrowed by `to`. */
export function FilterLink({ to, ...link }: { to: RunFilter } & Omit<ComponentProps<typeof Link>, 'href'>) {
  const href = listAddress({ ...useFilter(), ...to })
  return <Link href={href} prefetch={false} scroll={false} className="link" {...link} />
}
