import { ListChecks } from 'lucide-react'
import { useLint } from '@/components/setup/lint/lint-store'
import { tally } from '@/lib/tools/lint/finding'
import { ViewButton } from './view-button'

/** The whole catalog's count, and the way to its findings. */
export function LintButton() {
  const findings = useLint((state) => state.findings)
  return (
    <ViewButton view="lint" icon={ListChecks} name="Lint">
      {findings && (tally(findings, ['error', 'warning']) || 'no errors or warnings')}
    </ViewButton>
  )
}
