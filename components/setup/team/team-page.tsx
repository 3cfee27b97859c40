import type { ReactNode } from 'react'
import { useCaller, useMay } from '@/components/api/access-store'
import { Link } from '@/components/ui/link'
import { Empty } from '@/components/ui/notice'
import type { Caller } from '@/lib/engine/team/caller'

/** A page that only a team server has, and only for this role and above. */
export function TeamPage({ least, children }: { least: 'member' | 'admin'; children: (caller: Caller) => ReactNode }) {
  const caller = useCaller()
  const may = useMay(least)
  if (caller && may) return children(caller)
  return (
    <Empty title={caller ? `This page is for ${least}s` : 'There is no such page'}>
      {caller && <p>You are a {caller.role} in this project. An admin can change that.</p>}
      <Link href="/" className="link">
        Go to the playground
      </Link>
    </Empty>
  )
}
