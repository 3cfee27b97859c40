import { Download } from 'lucide-react'
import { useServed } from '@/components/api/access-store'
import { callRaw } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { useRun, useRunView } from '@/components/state/run/run-view'
import { Button, LinkButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { download } from '@/components/ui/files'
import { LongList } from '@/components/ui/long-list'
import { Empty, Notice } from '@/components/ui/notice'
import { rightAligned, TableHead } from '@/components/ui/table-head'
import { preview } from '@/lib/base/format'
import { auditOf } from '@/lib/trace/audit'

export function AuditTable() {
  const { getState, inspect } = useRunView()
  const run = useRun()
  const served = useServed()
  const { error, attempt } = useAction()
  async function exportCsv() {
    const { id = '' } = getState()
    download(`audit-${id}.csv`, await (await callRaw('GET /api/runs/{id}/audit', { params: { id } })).blob())
  }
  const entries = run ? auditOf(run) : []
  if (entries.length === 0)
    return (
      <Empty title="Nothing to audit">
        Each approval, and each call that is not read-only, is listed here. Try “Pay Noor 40.” in the Payments scenario.
      </Empty>
    )
  const exportButton = served ? (
    <Button small icon={Download} aria-label="Export as CSV" onClick={() => attempt(exportCsv)}>
      CSV
    </Button>
  ) : (
    <span className="sr-only">Export</span>
  )
  return (
    <>
      {error && <Notice bad>{error}</Notice>}
      <table aria-rowcount={entries.length + 1} className="data-table">
        <TableHead headings={['When', 'What', 'Who', 'Outcome', 'Hash', rightAligned(exportButton)]} />
        <LongList as="tbody" items={entries} rowHeight={50}>
          {(entry, row) => (
            <tr {...row} className="align-baseline">
              <td className="whitespace-nowrap text-muted">
                {entry.time && new Date(entry.time).toLocaleTimeString()}
              </td>
              <td>
                <LinkButton className="text-left" onClick={() => inspect(entry.step)}>
                  {entry.action} {entry.tool}
                </LinkButton>
                <code className="block text-xs wrap-anywhere text-muted">{preview(entry.arguments)}</code>
              </td>
              <td>{entry.by}</td>
              <td>
                <div className="flex flex-wrap items-baseline gap-1.5">
                  {entry.outcome}
                  {entry.copiedFrom && <Chip title="It happened in the original run, and not again here">copied</Chip>}
                  {entry.edited && (
                    <Chip tone="warn" title={`A person changed the ${entry.edited}`}>
                      edited
                    </Chip>
                  )}
                </div>
              </td>
              <td
                colSpan={2}
                title={`The observation's SHA-256: ${entry.observationSha256}`}
                className="font-mono text-xs text-muted"
              >
                {entry.observationSha256.slice(0, 12)}
              </td>
            </tr>
          )}
        </LongList>
      </table>
    </>
  )
}
