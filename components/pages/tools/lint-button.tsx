import { ListChecks } from 'lucide-react'
import { useLint } from '@/components/setup/lint/lint-store'
import { tally } from '@/lib/tools/lint/finding'
import { ViewButton } from './view-button'

/** Opens the lint view, and shows the catalog's count of errors and warnings. */
export function LintButton() {
  const findings = useLint((state) => state.findings)
  return (
    <ViewButton view="lint" icon={ListChecks} name="Lint">
      {findings && (tally(findings, ['error', 'warning']) || 'no errors or warnings')}
    </ViewButton>
  )
}
