'use client'
import { useMay } from '@/components/api/access-store'
import { ImportButton } from '@/components/run/import/import-button'
import { HeldAgents } from '@/components/run/stepping/held-agents'
import { FilterLink, searchOf, useFilter, useRunsView } from '@/components/state/run-filter'
import { Empty, Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { FilterBar } from './filter-bar'
import { FollowButton } from './follow-agents'
import { NoRuns } from './no-runs'
import { OverviewPanel } from './overview-panel'
import { RecordAgentButton } from './record-agent'
import { RunList } from './list/run-list'
import { useRunPage } from './list/use-run-page'
import { SendTracesButton } from './send-traces'
import { useRunsVersion, useWatched } from '@/components/api/watch-runs'

const TIME_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone
const ZONE_MINUTES = -new Date().getTimezoneOffset()

export function RunsPage() {
  const filter = useFilter()
  const [{ by, sort }] = useRunsView()
  const isMember = useMay('member')
  const offline = useRunsVersion().error?.message
  const query = { ...filter, sort }
  const list = useRunPage(query, 0)
  const spend = useWatched(
    'GET /api/runs/spend',
    { query: { ...filter, by, timeZone: TIME_ZONE } },
    (made, version) => made.version === version,
  )
  const overview = useWatched(
    'GET /api/runs/overview',
    { query: { ...filter, zone: ZONE_MINUTES } },
    (made, version) => made.version === version,
  )

  const problem = offline ?? list.error ?? overview.error ?? spend.error
  // Until the list is known, a dialog could be opened on the one layout and lost with it.
  if (!list.data && !problem && !searchOf(filter)) return null
  const isEmpty = list.data?.runs.length === 0
  const experimentRuns = overview.data?.experimentRuns ?? 0
  if (isEmpty && !list.stale && !problem && !searchOf(filter) && experimentRuns === 0)
    return overview.data && <NoRuns />
  return (
    <div className="h-full overflow-auto">
      <div className="mx-auto max-w-360 space-y-2.5 p-3 sm:px-6">
        <h2 className="sr-only">Runs</h2>
        <FilterBar
          labels={overview.data?.labels ?? []}
          experimentRuns={experimentRuns}
          aside={
            isMember && (
              <>
                <FollowButton small />
                <ImportButton small />
                <RecordAgentButton small />
                <SendTracesButton small />
              </>
            )
          }
        />
        <HeldAgents />
        {problem && <Notice bad>{problem}</Notice>}
        {isEmpty ? (
          <div className="py-16">
            {experimentRuns > 0 ? (
              <Empty title={searchOf(filter) ? 'Only experiments’ runs match' : 'Only experiments have run so far'}>
                <p>They are kept out of this list and its totals.</p>
                <FilterLink to={{ experiments: 'include' }}>Show {plural(experimentRuns, 'run')}</FilterLink>
              </Empty>
            ) : (
              <Empty title="No run matches">
                Use fewer words, or clear the filters. A turn is searched once it has stopped or paused, and a very long
                text only at its start.
              </Empty>
            )}
          </div>
        ) : (
          list.data && (
            <>
              <OverviewPanel overview={overview.data} spend={spend.data} stale={overview.stale || spend.stale} />
              <RunList
                page={list.data}
                stale={list.stale}
                query={query}
                hasExample={list.data.runs.some(({ example }) => example) || Boolean(spend.data?.total.exampleRuns)}
                overview={overview.stale ? undefined : overview.data}
              />
            </>
          )
        )}
      </div>
    </div>
  )
}
