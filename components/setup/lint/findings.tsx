import { Button } from '@/components/ui/button'
import { Fold } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import type { LintFinding } from '@/lib/tools/lint/finding'
import { switchRule } from './lint-store'
import { SeverityIcon } from './severity'

export const Evidence = ({ finding }: { finding: LintFinding }) => (
  <p className="border-l-2 pl-2 font-mono text-xs text-muted">{finding.evidence}</p>
)

export const TurnOff = ({ rule }: { rule: string }) => (
  <Button
    small
    look="quiet"
    aria-label={`Turn off ${rule}`}
    title={`Turn off ${rule} for this scenario. Lint, above the list of tools, turns it on again.`}
    onClick={() => switchRule(rule, false)}
  >
    Turn off
  </Button>
)

const List = ({ label, findings }: { label: string; findings: LintFinding[] }) =>
  findings.length > 0 && (
    <ul aria-label={label} className="space-y-1.5">
      {findings.map((finding, index) => (
        <li key={`${finding.rule} ${index}`} className="flex gap-2 rounded-lg bg-sunken px-2.5 pt-2 pb-1">
          <SeverityIcon severity={finding.severity} className="mt-1" />
          <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
            <p className="font-medium">{finding.message}</p>
            <Evidence finding={finding} />
            <div className="flex flex-wrap items-baseline justify-between gap-x-3">
              <p className="flex-1 basis-80">{finding.fix}</p>
              <p className="text-xs text-muted">
                {finding.severity} · {finding.rule} <TurnOff rule={finding.rule} />
              </p>
            </div>
          </div>
        </li>
      ))}
    </ul>
  )

/** The findings on one part of a tool, with its hints folded away. */
export function Findings({ on, findings }: { on: string; findings: LintFinding[] }) {
  const hints = findings.filter(({ severity }) => severity === 'hint')
  return (
    <>
      <List label={`Findings on ${on}`} findings={findings.filter(({ severity }) => severity !== 'hint')} />
      {hints.length > 0 && (
        <Fold title={plural(hints.length, 'hint')} className="text-muted">
          <List label={`Hints on ${on}`} findings={hints} />
        </Fold>
      )}
    </>
  )
}
