import { ChevronRight, FlaskConical, GitCompareArrows, ListChecks, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLint } from '@/components/setup/lint/lint-store'
import { useCases } from '@/components/state/scenario/cases-store'
import { useNavigate, useToolsLocation } from '@/components/state/tools-store'
import { plural } from '@/lib/base/format'
import { tally } from '@/lib/tools/lint/finding'

interface ViewProps {
  view: string
  icon: LucideIcon
  name: string
  children: ReactNode
}

/** Opens a view of the whole catalog. `children` are a short status. */
function ViewButton({ view, icon: Icon, name, children }: ViewProps) {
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

/** Opens the lint view, and shows the catalog's count of errors and warnings. */
export function LintButton() {
  const findings = useLint((state) => state.findings)
  return (
    <ViewButton view="lint" icon={ListChecks} name="Lint">
      {findings && (tally(findings, ['error', 'warning']) || 'no errors or warnings')}
    </ViewButton>
  )
}

export const ChangesButton = () => (
  <ViewButton view="changes" icon={GitCompareArrows} name="Changes">
    does a release break callers?
  </ViewButton>
)

export function TrialsButton() {
  const { length } = useCases()
  return (
    <ViewButton view="trials" icon={FlaskConical} name="Selection trials">
      {length > 0 ? plural(length, 'case') : 'does a model pick the right tool?'}
    </ViewButton>
  )
}
