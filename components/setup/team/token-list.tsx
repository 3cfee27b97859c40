import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { formatMoment } from '@/components/ui/format-moment'
import type { Caller } from '@/lib/engine/team/caller'
import { RevokeList } from './revoke-list'

/** The tokens of one person in one project, or with no `of` all that the server has. */
export function TokenList({ of }: { of?: Caller }) {
  const { data, error } = useApi('GET /api/tokens', {})
  const rows = data?.tokens
    .filter(({ person, project }) => !of || (person.id === of.person.id && project.id === of.project.id))
    .map(({ id, name, person, project, role, ingest, createdAt }) => ({
      id,
      title: name,
      about: [
        ...(of ? [] : [person.name, project.name]),
        ingest ? 'only sends traces' : `acts as ${role}`,
        formatMoment(createdAt),
      ].join(' · '),
    }))
  return (
    <RevokeList
      noun="token"
      route="GET /api/tokens"
      {...{ rows, error }}
      none="None yet. Make one for each machine or service, so that each can be revoked alone."
      detail="Whatever uses it is refused at once."
      revoke={(id) => call('DELETE /api/tokens/{id}', { params: { id } })}
    />
  )
}
