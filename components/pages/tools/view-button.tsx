import { ChevronRight, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useNavigate, useToolsLocation } from '@/components/state/tools-store'

interface ViewProps {
  view: string
  icon: LucideIcon
  name: string
  children: ReactNode
}

/** Opens a view of the whole catalog. `children` are a short status. */
export function ViewButton({ view, icon: Icon, name, children }: ViewProps) {
  const navigate = useNavigate()
  return (
    <button
      type="button"
      aria-current={useToolsLocation().view === view || undefined}
      onClick={() => navigate({ view })}
      className="flex h-9 w-full shrink-0 items-center gap-1.5 border-t px-3.5 text-left -outline-offset-2 hover:bg-sunken aria-[current]:bg-raised"
    >
      <Icon size={13} className="shrink-0 text-muted" />
      <span className="font-semibold">{name}</span>{' '}
      <span className="ml-auto text-xs text-muted tabular-nums">{children}</span>
      <ChevronRight size={13} className="shrink-0 text-muted" />
    </button>
  )
}
