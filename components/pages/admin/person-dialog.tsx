import { useState } from 'react'
import { call, type Input } from '@/components/api/call'
import { askWhoAgain } from '@/components/api/session'
import { useChange } from '@/components/api/use-change'
import { SignInLink } from '@/components/setup/team/sign-in-link'
import { Button } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Dialog } from '@/components/ui/dialog'
import { Switch, TextField } from '@/components/ui/fields/fields'
import { OptionalSelect } from '@/components/ui/fields/optional-select'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import type { ListedPerson } from '@/lib/engine/team/team-schemas'

interface PersonProps {
  person: ListedPerson
  /** Another admin must take away an admin's rights, so the server is never left with none. */
  isSelf: boolean
  projects: { id: string; name: string }[]
  onClose: () => void
}

export function PersonDialog({ person, isSelf, projects, onClose }: PersonProps) {
  const { busy, error, attempt } = useChange('GET /api/people', 'GET /api/invitations')
  const [name, setName] = useState(person.name)
  const [isSignedOut, setSignedOut] = useState(false)
  const params = { id: person.id }
  const update = (body: Input<'PUT /api/people/{id}'>['body']) =>
    attempt(() => call('PUT /api/people/{id}', { params, body }).then(askWhoAgain))
  function setRole(id: string, role: 'member' | 'learner' | undefined): void {
    const place = { id, person: person.id }
    attempt(() =>
      role
        ? call('PUT /api/projects/{id}/people/{person}', { params: place, body: { role } })
        : call('DELETE /api/projects/{id}/people/{person}', { params: place }),
    )
  }
  const endSessions = () => call('DELETE /api/people/{id}/sessions', { params }).then(() => setSignedOut(true))
  const footer = !isSelf && (
    <>
      <output className="mr-auto text-good">{isSignedOut && '✓ Signed out'}</output>
      <Button disabled={busy} onClick={() => attempt(endSessions)}>
        Sign out everywhere
      </Button>
      <ConfirmButton
        verb="Remove"
        question={`Remove ${person.name}?`}
        detail="They are signed out and their tokens stop working, at once. Their runs stay."
        onConfirm={() => attempt(() => call('DELETE /api/people/{id}', { params }))}
      >
        Remove from the server
      </ConfirmButton>
    </>
  )
  return (
    <Dialog title={person.name} onClose={onClose} footer={footer || undefined}>
      {error && <Notice bad>{error}</Notice>}
      <form action={() => update({ name })} className="flex items-end gap-2">
        <TextField label="Name" maxLength={100} className="flex-1" value={name} onChange={setName} />
        <Button type="submit" disabled={!name.trim() || name.trim() === person.name}>
          Rename
        </Button>
      </form>
      {!isSelf && (
        <Switch
          label="Admin"
          hint="An admin can start programs on this server, and reads every project."
          value={person.admin}
          onChange={(admin) => update({ admin })}
        />
      )}
      {!person.admin && (
        <Section title="Role in each project">
          {projects.map(({ id, name }) => (
            <OptionalSelect
              key={id}
              label={name}
              className="grid! grid-cols-[1fr_9rem] items-center wrap-anywhere"
              none="not in it"
              options={['learner', 'member']}
              value={person.memberships.find(({ project }) => project === id)?.role}
              onChange={(role) => setRole(id, role)}
            />
          ))}
        </Section>
      )}
      <Section title="A way back in">
        <p className="text-muted">For another computer, or after signing out.</p>
        <SignInLink person={person} />
      </Section>
    </Dialog>
  )
}
