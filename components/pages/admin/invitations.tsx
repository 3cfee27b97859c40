import { useState } from 'react'
import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { useChange } from '@/components/api/use-change'
import { isLoopbackHost } from '@/components/setup/senders/sender-lines'
import { Issued } from '@/components/setup/team/issued'
import { RevokeList } from '@/components/setup/team/revoke-list'
import { Button } from '@/components/ui/button'
import { bind } from '@/components/ui/fields/bind'
import { NumberField, Select } from '@/components/ui/fields/fields'
import { formatMoment } from '@/components/ui/format-moment'
import { Notice } from '@/components/ui/notice'
import { formatCount, plural } from '@/lib/base/format'
import type { Caller, Role } from '@/lib/engine/team/caller'
import { Part } from '@/components/setup/team/part'
import { ARRIVALS } from './people'

const ROLES = [
  ['learner', 'Learners, who see only their own'],
  ['member', 'Members, who share the project'],
  ['admin', 'Admins of the whole server'],
] as const

/** A link for learners is usually for a class. Any other role is given one person at a time. */
const USUAL_USES = { learner: 30, member: 1, admin: 1 }

export function Invitations({ project }: { project: Caller['project'] }) {
  const { data, error } = useApi('GET /api/invitations', {}, ARRIVALS)
  const [role, setRole] = useState<Role>('learner')
  const [terms, setTerms] = useState({ uses: USUAL_USES[role], days: 7 })
  const [made, setMade] = useState<{ id: string; link: string; about: string }>()
  const change = useChange('GET /api/invitations')
  const field = bind(terms, setTerms)
  function chooseRole(next: Role): void {
    setRole(next)
    setTerms({ ...terms, uses: USUAL_USES[next] })
  }
  async function make(): Promise<void> {
    const link = await call('POST /api/invitations', { body: { project: project.id, role, ...terms } })
    setMade({ ...link, about: `It admits ${plural(terms.uses, role)} until ${formatMoment(link.expiresAt)}.` })
  }
  const rows = data?.invitations.map(({ id, person, project, role, used, uses, expiresAt }) => ({
    id,
    title: person ? `Sign-in link for ${person.name}` : `${project?.name}, as ${role}`,
    about: `${formatCount(used)} of ${formatCount(uses)} used · until ${formatMoment(expiresAt)}`,
  }))
  return (
    <Part
      title="Invitations"
      about={`One link can admit a whole class to ${project.name}. Each person gives only a name.`}
    >
      <div className="flex flex-wrap items-end gap-2">
        <Select label="Invite" options={ROLES} value={role} onChange={chooseRole} />
        <NumberField label="How many" className="w-24" whole min={1} max={10_000} {...field('uses')} />
        <NumberField label="For days" className="w-24" whole min={1} max={365} {...field('days')} />
        <Button look="primary" disabled={change.busy} onClick={() => change.attempt(make)}>
          Make a link
        </Button>
      </div>
      {role === 'admin' && <Notice>An admin can start programs on this server, and reads every project.</Notice>}
      {change.error && <Notice bad>{change.error}</Notice>}
      {made && rows?.some(({ id }) => id === made.id) && (
        <Issued label="The link" text={made.link}>
          {made.about}{' '}
          {isLoopbackHost(new URL(made.link).hostname) &&
            ' Its address works only on this computer. For others, start the server with --public-url.'}
        </Issued>
      )}
      <RevokeList
        noun="invitation"
        route="GET /api/invitations"
        {...{ rows, error }}
        none="No invitation is open."
        detail="Nobody else can join by it. Those who have joined stay."
        revoke={(id) => call('DELETE /api/invitations/{id}', { params: { id } })}
      />
    </Part>
  )
}
