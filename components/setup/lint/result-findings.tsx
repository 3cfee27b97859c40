import { useApi } from '@/components/api/queries'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Empty, Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { tally } from '@/lib/tools/lint/finding'
import { Findings } from './findings'

/** What lint finds in stored results, without the rules that the scenario turns off. */
export function useResultLint(body: { tools?: string[]; runs?: string[] } | null) {
  const off = useScenario().lint?.off ?? []
  const { data: read, error } = useApi('POST /api/runs/lint', body && { body })
  return { read, error, findings: read?.findings.filter(({ rule }) => !off.includes(rule)) ?? [] }
}

export function ResultsTab({ read, error, findings }: ReturnType<typeof useResultLint>) {
  if (error) return <Notice bad>The stored runs could not be read: {error}</Notice>
  if (!read) return <Empty title="Reading the stored runs…" />
  if (read.calls === 0)
    return (
      <Empty title="No results to lint yet">Call a tool by hand, or run, record or import a turn that uses one.</Empty>
    )
  return (
    <div className="max-w-4xl space-y-2.5 p-3.5">
      <p className="text-muted">
        {tally(findings) || 'No findings'} in {plural(read.calls, 'result')} from {plural(read.runs, 'recent run')}.
        {findings.length > 0 && ' Mend a tool and repeat the call to clear its finding.'}
      </p>
      <Findings on="results" findings={findings} />
    </div>
  )
}
