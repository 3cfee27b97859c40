'use client'
import { parseAsStringLiteral, useQueryState } from 'nuqs'
import { useState } from 'react'
import { useApi } from '@/components/api/queries'
import { CsvButton } from '@/components/run/export/csv-button'
import { Part } from '@/components/setup/team/part'
import { TeamPage } from '@/components/setup/team/team-page'
import { Select, TextField } from '@/components/ui/fields/fields'
import { Link } from '@/components/ui/link'
import { Empty, Notice, Pending } from '@/components/ui/notice'
import { formatUsd, plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import type { Caller } from '@/lib/engine/team/caller'
import { ClassTable } from './class-table'
import { LearnerDialog } from './learner-dialog'
import { classRows, doneBy, type Learner, STATE_WORDS } from './learners'
import { LessonMark } from './lesson-mark'

const POLL_MS = 5000

const ORDER_NAMES = ['name', 'progress', 'latest', 'spend'] as const
/** Each order's words, and the figure that it sorts by, least first. */
const ORDERS: Record<(typeof ORDER_NAMES)[number], [string, (learner: Learner) => number]> = {
  name: ['By name', () => 0],
  progress: ['Furthest behind first', doneBy],
  latest: ['Latest run first', ({ lastRunAt }) => -(lastRunAt ?? 0)],
  spend: ['Most lent today first', ({ lentTodayUsd }) => -lentTodayUsd],
}

const NoLearners = ({ project, role }: Caller) => (
  <Empty title={`No learner has joined ${project.name}`}>
    <p>Each learner’s lessons, runs and spend appear here as they work.</p>
    {role === 'admin' ? (
      <Link href="/admin" className="link text-ink">
        Invite a class
      </Link>
    ) : (
      <p>Ask an admin for an invitation link to hand out.</p>
    )}
  </Empty>
)

function Learners({ caller }: { caller: Caller }) {
  const { data, error } = useApi('GET /api/class', {}, { refetchInterval: POLL_MS, structuralSharing: true })
  const [order, setOrder] = useQueryState('sort', parseAsStringLiteral(ORDER_NAMES).withDefault('name'))
  const [search, setSearch] = useState('')
  const [openId, setOpenId] = useState<string>()
  if (!data)
    return (
      <div className="p-6 text-center">
        <Pending error={error} />
      </div>
    )
  const { learners, lessons } = data
  if (learners.length === 0) return <NoLearners {...caller} />
  const [, figureOf] = ORDERS[order]
  const shown = learners
    .filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .toSorted((a, b) => figureOf(a) - figureOf(b))
  const open = learners.find(({ id }) => id === openId)
  const lent = (key: 'lentTodayUsd' | 'lentUsd') => formatUsd(sumOf(learners, (learner) => learner[key]))
  const about = `${plural(learners.length, 'learner')}, ${plural(
    sumOf(learners, ({ runs }) => runs),
    'run',
  )}. On lent keys, ${lent('lentTodayUsd')} today and ${lent('lentUsd')} in all.`
  const controls = (
    <div className="flex min-w-0 items-center gap-2">
      <TextField
        bare
        type="search"
        label="Find a learner"
        placeholder="Find a learner"
        value={search}
        onChange={setSearch}
      />
      <Select
        bare
        label="Order"
        options={ORDER_NAMES.map((name) => [name, ORDERS[name][0]] as const)}
        value={order}
        onChange={(next) => void setOrder(next)}
      />
      <CsvButton name="class" rows={() => classRows(data)} />
    </div>
  )
  return (
    <div className="h-full overflow-auto">
      <div className="mx-auto max-w-6xl px-3.5 py-5 sm:px-6">
        <Part title={caller.project.name} about={about} action={controls}>
          {error && <Notice bad>{error}</Notice>}
          <p aria-hidden className="flex gap-4 text-xs text-muted max-lg:hidden">
            {(['right', 'wrong', 'started'] as const).map((state) => (
              <span key={state} className="flex items-center gap-1.5">
                <LessonMark state={state} /> {STATE_WORDS[state]}
              </span>
            ))}
          </p>
          <ClassTable of={data} shown={shown} onOpen={setOpenId} />
          {shown.length === 0 && <p className="px-3 text-muted">Nobody matches. Use fewer letters.</p>}
        </Part>
      </div>
      {open && <LearnerDialog learner={open} lessons={lessons} onClose={() => setOpenId(undefined)} />}
    </div>
  )
}

export const ClassPage = () => <TeamPage least="member">{(caller) => <Learners caller={caller} />}</TeamPage>
