import { LogOut } from 'lucide-react'
import type { ComponentProps } from 'react'
import { signOut } from '@/components/api/session'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'

/** `stay` comes back to this address, for the next person to use. */
export function SignOutButton({
  stay,
  children = 'Sign out',
  ...button
}: { stay?: boolean } & ComponentProps<typeof Button>) {
  const { busy, error, attempt } = useAction()
  return (
    <>
      {error && <Notice bad>{error}</Notice>}
      <Button
        icon={LogOut}
        {...button}
        disabled={busy}
        onClick={() => attempt(() => signOut(stay ? location.href : '/'))}
      >
        {children}
      </Button>
    </>
  )
}
