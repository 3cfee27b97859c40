import { useState } from 'react'
import { call } from '@/components/api/call'
import { useChange } from '@/components/api/use-change'
import { Button } from '@/components/ui/button'
import { formatMoment } from '@/components/ui/format-moment'
import { Notice } from '@/components/ui/notice'
import type { Link } from '@/lib/engine/team/team-schemas'
import { Issued } from './issued'

/** A way back in for someone who has signed out, or is at another computer. */
export function SignInLink({ person: { id, name } }: { person: { id: string; name: string } }) {
  const [made, setMade] = useState<Link>()
  const { busy, error, attempt } = useChange('GET /api/invitations')
  const make = async () => setMade(await call('POST /api/people/{id}/link', { params: { id } }))
  if (made)
    return (
      <Issued label="The link" text={made.link}>
        Whoever opens it becomes {name}. It works once, until {formatMoment(made.expiresAt)}.
      </Issued>
    )
  return (
    <>
      <Button disabled={busy} onClick={() => attempt(make)}>
        Make a sign-in link
      </Button>
      {error && <Notice bad>{error}</Notice>}
    </>
  )
}
