import { ListChecks } from 'lucide-react'
import { ViewButton } from '@/components/tools/view-button'
import { tally } from '@/lib/tools/lint/finding'
import { useLint } from './lint-store'

/** The whole catalog's count, and the way to its findings. */
export function LintButton() {
  const findings = useLint((state) => state.findings)
  return (
    <ViewButton view="lint" icon={ListChecks} name="Lint">
      {findings && (tally(findings, ['error', 'warning']) || 'no errors or warnings')}
    </ViewButton>
  )
}
