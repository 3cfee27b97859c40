import { runAddress } from '@/components/state/run/address'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Fold } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import type { LintFinding } from '@/lib/tools/lint/finding'
import type { ResultFinding } from '@/lib/tools/lint/results/lint-results'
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

type Finding = LintFinding | ResultFinding

const Proof = ({ finding: { tool, call, calls } }: { finding: ResultFinding }) => (
  <p className="text-xs text-muted">
    <Link href={runAddress(call.run, call.step)} title="Open this call" className="link font-mono text-ink">
      {tool} {call.args}
    </Link>
    {calls > 1 && ` and ${plural(calls - 1, 'other call')}`}
  </p>
)

const List = ({ label, findings }: { label: string; findings: Finding[] }) =>
  findings.length > 0 && (
    <ul aria-label={label} className="space-y-1.5">
      {findings.map((finding, index) => (
        <li key={`${finding.rule} ${index}`} className="flex gap-2 rounded-lg bg-sunken px-2.5 pt-2 pb-1">
          <SeverityIcon severity={finding.severity} className="mt-1" />
          <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
            <p className="font-medium">{finding.message}</p>
            {'call' in finding && <Proof finding={finding} />}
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

/** The findings on one part of a tool, or on results, with the hints folded away. */
export function Findings({ on, findings }: { on: string; findings: Finding[] }) {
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
