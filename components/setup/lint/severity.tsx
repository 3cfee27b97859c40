import clsx from 'clsx'
import { CircleX, Lightbulb, TriangleAlert } from 'lucide-react'
import { formatCount, plural } from '@/lib/base/format'
import { countOf, type LintFinding, type Severity } from '@/lib/tools/lint/finding'

const LOOKS = {
  error: { Icon: CircleX, colour: 'text-bad' },
  warning: { Icon: TriangleAlert, colour: 'text-guard' },
  hint: { Icon: Lightbulb, colour: 'text-muted' },
}

export function SeverityIcon({ severity, className }: { severity: Severity; className?: string }) {
  const { Icon, colour } = LOOKS[severity]
  return <Icon size={13} className={clsx('shrink-0', colour, className)} />
}

/** Errors and warnings. Hints are not counted. */
export const LintCounts = ({ findings }: { findings: readonly LintFinding[] }) =>
  (['error', 'warning'] as const).map((severity) => {
    const count = countOf(findings, severity)
    return (
      count > 0 && (
        <span
          key={severity}
          title={plural(count, severity)}
          className="relative flex shrink-0 items-center gap-0.5 text-xs font-normal text-ink tabular-nums"
        >
          <SeverityIcon severity={severity} />
          <span aria-hidden>{formatCount(count)}</span>
          <span className="sr-only">{plural(count, severity)}</span>
        </span>
      )
    )
  })
