import { LogOut } from 'lucide-react'
import { signOut } from '@/components/api/session'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'

/** `stay` comes back to this address, for the next person to use. */
export function SignOutButton({ stay, children = 'Sign out' }: { stay?: boolean; children?: string }) {
  const { busy, error, attempt } = useAction()
  return (
    <>
      {error && <Notice bad>{error}</Notice>}
      <Button icon={LogOut} disabled={busy} onClick={() => attempt(() => signOut(stay ? location.href : '/'))}>
        {children}
      </Button>
    </>
  )
}
