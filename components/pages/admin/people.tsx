import { useState } from 'react'
import { useApi } from '@/components/api/queries'
import { LinkButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { TextField } from '@/components/ui/fields/fields'
import { formatMoment } from '@/components/ui/format-moment'
import { LongList } from '@/components/ui/long-list'
import { Pending } from '@/components/ui/notice'
import { TableHead } from '@/components/ui/table-head'
import { plural } from '@/lib/base/format'
import type { Caller } from '@/lib/engine/team/caller'
import type { ListedPerson } from '@/lib/engine/team/team-schemas'
import { Part } from '@/components/setup/team/part'
import { PersonDialog } from './person-dialog'

/** So that a teacher sees the class arrive. */
export const ARRIVALS = { refetchInterval: 5000, structuralSharing: true }

const names = new Intl.Collator(undefined, { numeric: true })

const isWaiting = ({ admin, memberships }: ListedPerson) => !admin && memberships.length === 0

export function People({ caller }: { caller: Caller }) {
  const { data, error } = useApi('GET /api/people', {}, ARRIVALS)
  const projects = useApi('GET /api/projects', {}).data?.projects ?? []
  const [search, setSearch] = useState('')
  const [openId, setOpenId] = useState<string>()
  const everyone = data?.people ?? []
  const placesOf = ({ admin, memberships }: ListedPerson) =>
    admin
      ? 'Admin'
      : memberships
          .map(({ project, role }) => `${projects.find(({ id }) => id === project)?.name ?? '…'} (${role})`)
          .join(', ')
  const shown = everyone
    .filter((person) =>
      `${person.name} ${person.email ?? ''} ${placesOf(person)}`.toLowerCase().includes(search.trim().toLowerCase()),
    )
    .toSorted((a, b) => Number(isWaiting(b)) - Number(isWaiting(a)) || names.compare(a.name, b.name))
  const open = everyone.find(({ id }) => id === openId)
  return (
    <Part
      title="People"
      about={`${data ? `${plural(everyone.length, 'person', 'people')} on this server. ` : ''}Choose a name to change a role or make a sign-in link.`}
      action={
        <TextField
          bare
          type="search"
          label="Find a person"
          placeholder="Name, project or role"
          value={search}
          onChange={setSearch}
        />
      }
    >
      {(!data || error) && <Pending error={error} />}
      {shown.length > 0 && (
        <table aria-label="People" aria-rowcount={shown.length + 1} className="data-table table-fixed">
          <TableHead headings={['Name', 'Projects', ['Joined', 'w-44 max-sm:hidden']]} />
          <LongList as="tbody" items={shown} rowHeight={32} keyOf={({ id }) => id}>
            {(person, row) => (
              <tr {...row} className="normal-nums wrap-anywhere hover:bg-sunken">
                <td>
                  <LinkButton aria-haspopup="dialog" className="text-left" onClick={() => setOpenId(person.id)}>
                    {person.name}
                  </LinkButton>{' '}
                  {person.id === caller.person.id && <Chip>you</Chip>}{' '}
                  <span className="text-muted">{person.email}</span>
                </td>
                <td>{isWaiting(person) ? <Chip tone="warn">waits for a project</Chip> : placesOf(person)}</td>
                <td className="text-muted max-sm:hidden">{formatMoment(person.createdAt)}</td>
              </tr>
            )}
          </LongList>
        </table>
      )}
      {data && shown.length === 0 && <p className="text-muted">Nobody matches. Use fewer letters.</p>}
      {open && (
        <PersonDialog
          person={open}
          isSelf={open.id === caller.person.id}
          projects={projects}
          onClose={() => setOpenId(undefined)}
        />
      )}
    </Part>
  )
}
