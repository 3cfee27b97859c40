'use client'
import { useState } from 'react'
import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { claimBrowser } from '@/components/api/session'
import { useAction } from '@/components/api/use-action'
import { ProviderButton } from '@/components/setup/team/provider-button'
import { SignOutButton } from '@/components/setup/team/sign-out-button'
import { inProject } from '@/components/state/run/address'
import { Button } from '@/components/ui/button'
import { TextField } from '@/components/ui/fields/fields'
import { Empty, Notice } from '@/components/ui/notice'
import { PlainPage } from '@/components/ui/plain-page'
import { takeFocus } from '@/components/ui/take-focus'
import { useFragment } from '@/components/ui/use-fragment'
import type { Me, Offer } from '@/lib/engine/team/team-schemas'

const ROLES = {
  learner: 'You join as a learner. Your teacher sees your progress and runs, and other learners do not.',
  member: 'You join as a member, and share the project’s runs, scenarios and experiments.',
  admin: 'You join as an admin of this whole server.',
}

async function join(secret: string, name?: string): Promise<void> {
  const { person, project, role } = await call('POST /api/join', { body: { secret, name } })
  if (person) claimBrowser(person.id)
  location.replace(inProject(role === 'learner' ? '/learn' : '/', project?.id))
  // The button stays busy until the page has gone, so that a second click makes no second person.
  await new Promise(() => {})
}

function Invitation({ secret, offer: { project, role, person }, me }: { secret: string; offer: Offer; me: Me }) {
  const [name, setName] = useState('')
  const { busy, error, attempt } = useAction()
  const known = person ?? me.person
  return (
    <Empty title={person ? `Welcome back, ${person.name}` : `Join ${project?.name}`}>
      <p>{role ? ROLES[role] : 'This link signs you in once, with all your runs and progress.'}</p>
      <form
        action={() => attempt(() => join(secret, known ? undefined : name))}
        className="mt-2 flex w-full items-end justify-center gap-2 text-left"
      >
        {!known && (
          <TextField
            label="Your name"
            autoComplete="name"
            ref={takeFocus}
            maxLength={100}
            className="flex-1 text-ink"
            value={name}
            onChange={setName}
          />
        )}
        <Button type="submit" look="primary" className="max-w-full" disabled={busy || (!known && !name.trim())}>
          <span className="truncate">{person ? 'Sign in' : known ? `Join as ${known.name}` : 'Join'}</span>
        </Button>
      </form>
      {error && <Notice bad>{error}</Notice>}
      {!person && me.person && <SignOutButton stay>That is not me</SignOutButton>}
      {!known && me.provider && <ProviderButton look="quiet" provider={me.provider} />}
      {!known && (
        <p className="text-xs">Joined before? Ask for a sign-in link instead. Joining again starts you afresh.</p>
      )}
    </Empty>
  )
}

export function JoinPage() {
  const secret = useFragment()
  const me = useApi('GET /api/me', {})
  const offer = useApi('POST /api/join/preview', secret === undefined ? null : { body: { secret } })
  const error = offer.error ?? me.error
  return (
    <PlainPage>
      {error ? (
        <Empty title="This link cannot be used">
          <p>{error}</p>
          <a href="/" className="link text-ink">
            {me.data?.person ? `Go on as ${me.data.person.name}` : 'Go to the first page'}
          </a>
        </Empty>
      ) : secret && offer.data && me.data ? (
        <Invitation key={secret} secret={secret} offer={offer.data} me={me.data} />
      ) : (
        <p className="p-6 text-center text-muted">Opening the invitation…</p>
      )}
    </PlainPage>
  )
}
