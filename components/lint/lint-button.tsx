import { ChevronRight, ListChecks } from 'lucide-react'
import { show, usePlace } from '@/components/tools/tools-store'
import { tally } from '@/lib/tools/lint/finding'
import { useLint } from './lint-store'

/** The whole catalog's count, and the way to its findings. */
export function LintButton() {
  const findings = useLint((state) => state.findings)
  return (
    <button
      type="button"
      aria-current={usePlace().view === 'lint' || undefined}
      onClick={() => show({ view: 'lint' })}
      className="flex h-9 w-full shrink-0 items-center gap-1.5 border-t px-3.5 text-left -outline-offset-2 hover:bg-sunken aria-[current]:bg-raised"
    >
      <ListChecks size={13} className="shrink-0 text-muted" />
      <span className="font-semibold">Lint</span>{' '}
      <span className="ml-auto text-xs text-muted tabular-nums">
        {findings && (tally(findings, ['error', 'warning']) || 'no errors or warnings')}
      </span>
      <ChevronRight size={13} className="shrink-0 text-muted" />
    </button>
  )
}
