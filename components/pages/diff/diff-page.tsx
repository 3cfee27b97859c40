'use client'
import { skipToken, useQuery } from '@tanstack/react-query'
import { useQueryState } from 'nuqs'
import { callRaw } from '@/components/api/call'
import { queryClient, useApi } from '@/components/api/queries'
import { batchesOf } from '@/components/api/read-lines'
import { whenDone } from '@/components/ui/in-slices'
import { Select } from '@/components/ui/fields/fields'
import { Empty, Notice } from '@/components/ui/notice'
import { preview } from '@/lib/base/format'
import { billInSteps } from '@/lib/cost/bill'
import { entriesInSteps } from '@/lib/cost/ledger'
import { applyEvent, foldEvents } from '@/lib/trace/fold'
import { listingOf, type RunListing } from '@/lib/trace/listing/listing'
import type { Run } from '@/lib/trace/run'
import type { Side } from './align'
import { AlignedSteps } from './aligned-steps'
import { Differences } from './differences'
import { whyUnfinished } from './unfinished'

/** A run that is still going is waited for. */
async function loadRun(id: string, signal: AbortSignal): Promise<Side> {
  let run: Run | undefined
  const response = await callRaw('GET /api/runs/{id}/events', { params: { id }, query: {} }, signal)
  for await (const lines of batchesOf(response))
    for (const event of lines.filter((line) => line.type !== 'draft'))
      if (run) applyEvent(run, event)
      else run = foldEvents([event])
  if (!run) throw new Error(`The run ${id} has no events.`)
  const entries = await whenDone(entriesInSteps(run), signal)
  return { id, run, bill: await whenDone(billInSteps(run, entries), signal) }
}

const useLoadedRun = (id: string | null) =>
  useQuery(
    { queryKey: ['diff', id], queryFn: id === null ? skipToken : ({ signal }) => loadRun(id, signal) },
    queryClient,
  )

const when = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'medium' })

function RunSelect({ side, recent, loaded }: { side: 'a' | 'b'; recent: RunListing[]; loaded?: Side }) {
  const [id, choose] = useQueryState(side, { defaultValue: '', history: 'push' })
  const runs = loaded && !recent.some((run) => run.id === id) ? [listingOf(id, loaded.run), ...recent] : recent
  const listed = runs.map(
    (run) => [run.id, `${preview(run.title, 48)} · ${run.model} · ${when.format(run.createdAt)}`] as const,
  )
  const own = listed.some(([other]) => other === id) ? [] : [[id, id || 'Choose a run'] as const]
  return <Select label={`Run ${side.toUpperCase()}`} value={id} options={[...own, ...listed]} onChange={choose} />
}

function RunDiff({ a, b }: { a: Side; b: Side }) {
  const unfinished = Object.entries({ A: a, B: b }).flatMap(([name, { run }]) => {
    const why = whyUnfinished(run)
    return why ? `Run ${name} ${why}.` : []
  })
  const isFinished = unfinished.length === 0
  return (
    <>
      {!isFinished && <Notice>{unfinished.join(' ')} The totals and steps below are partial.</Notice>}
      <Differences a={a} b={b} isFinished={isFinished} />
      <AlignedSteps a={a} b={b} isFinished={isFinished} />
    </>
  )
}

export function DiffPage() {
  const [first] = useQueryState('a')
  const [second] = useQueryState('b')
  const recent = useApi('GET /api/runs', { query: {} }).data?.runs ?? []
  const a = useLoadedRun(first)
  const b = useLoadedRun(second)
  const error = (a.error ?? b.error)?.message
  return (
    <div className="h-full overflow-auto">
      <div className="mx-auto max-w-6xl space-y-5 p-3.5 sm:p-6">
        <h2 className="text-base font-semibold">Diff of two runs</h2>
        <div className="grid gap-3 sm:grid-cols-2">
          <RunSelect side="a" recent={recent} loaded={a.data} />
          <RunSelect side="b" recent={recent} loaded={b.data} />
        </div>
        {error ? (
          <Notice bad>{error} Choose another run above.</Notice>
        ) : a.data && b.data ? (
          <RunDiff key={`${first} ${second}`} a={a.data} b={b.data} />
        ) : first && second ? (
          <p className="text-muted">Loading the runs, and waiting for any that is still going…</p>
        ) : (
          <Empty title="Choose two runs">Their steps are lined up, with where they part and what that cost.</Empty>
        )}
      </div>
    </div>
  )
}
