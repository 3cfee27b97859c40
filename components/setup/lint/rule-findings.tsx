import { useState } from 'react'
import { useNavigate, useToolsPage } from '@/components/state/tools-store'
import { Button, LinkButton } from '@/components/ui/button'
import { Fold } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import type { RULES } from '@/lib/tools/lint/lint'
import { Evidence, TurnOff } from './findings'
import type { PlacedFinding } from './lint-store'
import { SeverityIcon } from './severity'

const FIRST_SHOWN = 5

/** One rule's findings across the catalog. Text that they share is shown once. */
export function RuleFindings({ rule, findings }: { rule: (typeof RULES)[number]; findings: PlacedFinding[] }) {
  const navigate = useNavigate()
  const [count, setCount] = useState(FIRST_SHOWN)
  function reword(tool: string): void {
    useToolsPage.setState({ tab: 'Wording' })
    navigate({ tool })
  }
  const shared = (part: 'message' | 'fix') =>
    findings.every((finding) => finding[part] === findings[0]?.[part]) && findings[0]?.[part]
  const message = shared('message')
  const fix = shared('fix')
  return (
    <Fold
      open={rule.severity !== 'hint'}
      className="border-b px-3.5 py-1.5"
      title={
        <>
          <SeverityIcon severity={rule.severity} /> {rule.finds}
        </>
      }
      aside={plural(findings.length, rule.severity)}
    >
      <div className="space-y-2.5 pl-5 wrap-anywhere">
        {(message || fix) && (
          <p>
            {message} {fix}
          </p>
        )}
        <ul aria-label={rule.id} className="space-y-1.5">
          {findings.slice(0, count).map(({ place, ...finding }, index) => (
            <li key={`${place} ${index}`} className="grid items-baseline gap-x-3 lg:grid-cols-[14rem_1fr]">
              {place === undefined ? (
                <span className="text-muted">The whole catalog</span>
              ) : (
                <LinkButton className="min-h-6 text-left font-mono text-xs" onClick={() => reword(place)}>
                  {finding.tool}
                </LinkButton>
              )}
              <div className="min-w-0 space-y-1">
                {!message && <p>{finding.message}</p>}
                <Evidence finding={finding} />
                {!fix && <p>{finding.fix}</p>}
              </div>
            </li>
          ))}
        </ul>
        <div className="flex items-center gap-1">
          {findings.length > count && (
            <Button small onClick={() => setCount(count * 10)}>
              Show more ({formatCount(findings.length - count)})
            </Button>
          )}
          <span className="ml-auto text-xs text-muted">{rule.id}</span>
          <TurnOff rule={rule.id} />
        </div>
      </div>
    </Fold>
  )
}
