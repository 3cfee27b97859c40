import type { ReactNode } from 'react'
import { useChange } from '@/components/api/use-change'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Notice, Pending } from '@/components/ui/notice'
import type { RouteKey } from '@/lib/http/routes'

interface RevokeListProps {
  noun: string
  /** The route that lists them, and why it failed. */
  route: RouteKey
  error?: string
  rows?: { id: string; title: ReactNode; about: string }[]
  /** What to do while there is none. */
  none: string
  /** What revoking one does. */
  detail: string
  revoke: (id: string) => Promise<unknown>
}

/** Tokens, invitations or share links. */
export function RevokeList({ noun, route, error, rows, none, detail, revoke }: RevokeListProps) {
  const change = useChange(route)
  if (!rows) return <Pending error={error} />
  return (
    <>
      {change.error && <Notice bad>{change.error}</Notice>}
      {rows.length === 0 ? (
        <p className="text-muted">{none}</p>
      ) : (
        <ul aria-label={`Each ${noun}`} className="divide-y rounded-lg border">
          {rows.map(({ id, title, about }) => (
            <li key={id} className="flex items-center gap-3 px-3 py-1.5">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <p className="font-medium">{title}</p>
                <p className="text-xs text-muted">{about}</p>
              </div>
              <ConfirmButton
                small
                verb="Revoke"
                question={`Revoke this ${noun}?`}
                detail={detail}
                onConfirm={() => change.attempt(() => revoke(id))}
              >
                Revoke
              </ConfirmButton>
            </li>
          ))}
        </ul>
      )}
    </>
  )
}
