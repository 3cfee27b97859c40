import { Check, CircleAlert, X } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useEffect } from 'react'
import { listAddress } from '@/components/state/run-filter'
import { runAddress } from '@/components/state/run/address'
import { ProgressBar } from '@/components/ui/progress-bar'
import { Button, IconButton } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { LongList, type RowProps } from '@/components/ui/long-list'
import { formatCount, plural } from '@/lib/base/format'
import type { ImportReport } from '@/lib/engine/answer-schemas'
import { outcomeWords } from '@/lib/import/outcome-words'
import { RUN_FILE_FORMAT } from '@/lib/trace/files/run-file'
import { clearImports, isDone, useImports } from './import-store'
import type { ImportJob } from './session-jobs'

function Stored({ name, report: { format, label, runs, notes } }: { name: string; report: ImportReport }) {
  const [first] = runs
  const list = listAddress(format === RUN_FILE_FORMAT ? {} : { source: format })
  return (
    <>
      <p className="flex justify-between gap-3 text-muted">
        {label}: {outcomeWords(runs)}
        <Link className="link shrink-0" href={first && runs.length === 1 ? runAddress(first.id) : list}>
          {runs.length === 1 ? 'Open' : 'List'}
          <span className="sr-only"> {name}</span>
        </Link>
      </p>
      {notes.map((note) => (
        <p key={note} className="border-l-2 border-guard pl-2 text-xs text-muted">
          {note}
        </p>
      ))}
    </>
  )
}

function Sending({ file: { name, size }, sent }: ImportJob) {
  if (sent === undefined) return <p className="text-muted">Waiting</p>
  const isRead = sent >= size
  return (
    <p className="flex items-center gap-3 text-muted tabular-nums">
      <ProgressBar aria-label={name} max={size} value={sent} className="min-w-0 flex-1" />
      {isRead ? 'Storing…' : `${formatCount(sent / 1e6)} of ${formatCount(Math.ceil(size / 1e6))} MB`}
    </p>
  )
}

function Row({ job, ...row }: RowProps & { job: ImportJob }) {
  const { file, report, error } = job
  return (
    <li className="space-y-1 px-3.5 py-2.5 wrap-anywhere" {...row}>
      <p className="flex items-center gap-1.5 font-medium">
        {report && <Check size={14} className="shrink-0 text-good" />}
        {error && <CircleAlert size={14} className="shrink-0 text-bad" />}
        <span className="truncate">{file.name}</span>
      </p>
      {report ? (
        <Stored name={file.name} report={report} />
      ) : error ? (
        <p className="text-xs text-bad">{error}</p>
      ) : (
        <Sending {...job} />
      )}
    </li>
  )
}

function headline(jobs: ImportJob[]): string {
  const done = jobs.filter(isDone).length
  if (done < jobs.length)
    return jobs.length > 1 ? `Importing ${done + 1} of ${plural(jobs.length, 'file')}` : 'Importing'
  const failed = jobs.filter(({ error }) => error).length
  const stored = outcomeWords(jobs.flatMap(({ report }) => report?.runs ?? []))
  if (!stored) return 'Nothing was imported'
  return failed > 0 ? `${stored}; ${plural(failed, 'file')} not read` : stored
}

/** Not a dialog, so that the app can be used while a large file is read. */
export function ImportTray({ onClose }: { onClose: () => void }) {
  const { jobs, controller, only } = useImports()
  const router = useRouter()
  useEffect(() => {
    if (only === undefined) return
    router.push(runAddress(only))
    const isPlain = ({ report }: ImportJob) => report?.notes.length === 0 && report.runs[0]?.outcome === 'added'
    // The tray closes when the single new run opens, as it has nothing more to report.
    if (useImports.getState().jobs.every(isPlain)) clearImports()
    else useImports.setState({ only: undefined })
  }, [only, router])
  const close = () => {
    clearImports()
    onClose()
  }
  return (
    <section
      aria-label="Imports"
      className="fixed right-3 bottom-3 z-40 flex max-h-[60dvh] w-[min(26rem,calc(100%-1.5rem))] flex-col rounded-xl border bg-surface shadow-2xl"
    >
      <div className="flex items-center justify-between gap-2 border-b py-1.5 pr-1.5 pl-3.5">
        <output className="font-semibold">{headline(jobs)}</output>
        {controller ? (
          <Button small onClick={() => controller.abort()}>
            Stop
          </Button>
        ) : (
          <IconButton icon={X} label="Close the imports" onClick={close} />
        )}
      </div>
      {jobs.length === 0 && (
        <p className="p-3.5 text-muted">
          That folder has no .json, .jsonl, .traj or .gz file. Drop the files themselves.
        </p>
      )}
      <div className="min-h-0 overflow-auto">
        <LongList label="Files" className="divide-y" items={jobs} rowHeight={62}>
          {(job, row) => <Row job={job} {...row} />}
        </LongList>
      </div>
    </section>
  )
}
