'use client'
import { Trash2 } from 'lucide-react'
import Link from 'next/link'
import { useEffect, useState } from 'react'
import { api } from '@/components/api/client'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Empty, Notice } from '@/components/ui/notice'
import { useAction } from '@/components/ui/use-action'
import { STOP_WORDS } from '@/components/workbench/stop-words'
import { formatCount, formatUsd } from '@/lib/text/format'
import { messageOf } from '@/lib/text/input-error'
import type { RunListing } from '@/lib/trace/listing'

const REFRESH_MS = 2000
const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

interface Page {
  runs: RunListing[]
  next: string | null
}

/** One page of runs, kept fresh so that the command line's runs appear too. */
function usePage(before: string | undefined) {
  const [state, setState] = useState<{ page?: Page; error?: string }>({})
  useEffect(() => {
    let current = true
    const load = () =>
      api<Page>(before ? `runs?before=${before}` : 'runs').then(
        (page) => current && setState({ page }),
        (error: unknown) => current && setState(({ page }) => ({ page, error: messageOf(error) })),
      )
    void load()
    const timer = setInterval(() => void (document.hidden || load()), REFRESH_MS)
    return () => {
      current = false
      clearInterval(timer)
    }
  }, [before])
  return state
}

const WIDE = 'max-lg:hidden'

function Row({ run, onDelete }: { run: RunListing; onDelete: () => void }) {
  const title = run.title || 'Untitled'
  return (
    <tr className="whitespace-nowrap hover:bg-sunken">
      <td className="w-full max-w-0 truncate">
        <Link href={`/?run=${run.id}`} prefetch={false} className="font-medium hover:underline">
          {title}
        </Link>
      </td>
      <td>
        {run.stopReason ? (
          <Chip tone={STOP_WORDS[run.stopReason].tone}>{run.stopReason}</Chip>
        ) : (
          <Chip tone="info">{run.status}</Chip>
        )}
      </td>
      <td className={`max-w-44 truncate ${WIDE}`}>{run.scenario}</td>
      <td className={`max-w-52 truncate text-muted ${WIDE}`}>{run.model}</td>
      {[run.modelCalls, run.toolCalls, run.tokens].map((count, index) => (
        <td key={index} className={`text-right ${WIDE}`}>
          {formatCount(count)}
        </td>
      ))}
      <td className="text-right max-sm:hidden">
        {run.estimated && run.costUsd ? '≈ ' : ''}
        {formatUsd(run.costUsd)}
      </td>
      <td className="text-muted max-sm:hidden">{when.format(run.createdAt)}</td>
      <td className="py-0.5!">
        <ConfirmButton
          small
          look="quiet"
          icon={Trash2}
          label={`Delete “${title}”`}
          verb="Delete"
          question="Delete this run?"
          detail={`“${title}” and its audit trail will be gone for good.`}
          onConfirm={onDelete}
        />
      </td>
    </tr>
  )
}

export function RunList() {
  const [cursors, setCursors] = useState<string[]>([])
  const [deleted, setDeleted] = useState<string[]>([])
  const { page, error } = usePage(cursors.at(-1))
  const deleting = useAction()
  const runs = page?.runs.filter(({ id }) => !deleted.includes(id)) ?? []
  const remove = (id: string) =>
    deleting.attempt(() => api(`runs/${id}`, { method: 'DELETE' }).then(() => setDeleted((ids) => [...ids, id])))
  const problem = error ?? deleting.error
  const next = page?.next

  if (page && runs.length === 0 && cursors.length === 0 && !next)
    return (
      <Empty title="No runs yet">
        <p>
          Every turn is stored here as it happens.{' '}
          <Link href="/" className="link">
            Run one in the playground
          </Link>
          , or with <code>npx turnscope run trip-cost</code>.
        </p>
      </Empty>
    )
  return (
    <div className="relative h-full overflow-auto">
      <div className="mx-auto max-w-7xl space-y-3 p-3 sm:p-6">
        <h2 className="px-3 text-base font-semibold">Runs</h2>
        {problem && <Notice bad>{problem}</Notice>}
        <table className="data-table" aria-busy={!page}>
          <thead>
            <tr>
              <th>First message</th>
              <th>Stop reason</th>
              <th className={WIDE}>Scenario</th>
              <th className={WIDE}>Model</th>
              {['Model calls', 'Tool calls', 'Tokens'].map((name) => (
                <th key={name} className={`text-right ${WIDE}`}>
                  {name}
                </th>
              ))}
              <th className="text-right max-sm:hidden">Cost</th>
              <th className="max-sm:hidden">Started</th>
              <th>
                <span className="sr-only">Delete</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {runs.map((run) => (
              <Row key={run.id} run={run} onDelete={() => remove(run.id)} />
            ))}
          </tbody>
        </table>
        <div className="flex justify-end gap-2 px-3">
          {cursors.length > 0 && <Button onClick={() => setCursors(cursors.slice(0, -1))}>Newer</Button>}
          {next && <Button onClick={() => setCursors([...cursors, next])}>Older</Button>}
        </div>
      </div>
    </div>
  )
}
