import { useState } from 'react'
import { SignOutButton } from '@/components/setup/team/sign-out-button'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'

/** The person signs in in another tab, so that this one keeps all that is on it. */
export function SessionEnded({ provider }: { provider?: string | null }) {
  const [isOpen, setOpen] = useState(true)
  const action = { verb: 'Sign in in a new tab', onClick: () => void open(location.href, '_blank', 'noopener') }
  return (
    <section
      aria-label="Signed out"
      className="flex shrink-0 flex-wrap items-center gap-2 border-b bg-guard/10 px-3.5 py-1.5"
    >
      <p className="min-w-0 flex-1 basis-80">
        Your session has ended. Nothing is stored or run until you sign in again.
      </p>
      <Button small onClick={() => setOpen(true)}>
        Sign in again
      </Button>
      {/* Not in the dialog, which takes the focus while the person may still be typing. */}
      <SignOutButton small>Leave, and clear this browser</SignOutButton>
      {isOpen && (
        <Dialog title="Your session has ended" onClose={() => setOpen(false)} action={provider ? action : undefined}>
          <p>Keep this tab open. It holds your work, and carries on by itself once you have signed in again.</p>
          <p className="text-muted">
            {provider ? 'If you joined by a link, ask' : 'Ask'} your teacher or admin for a sign-in link, and open it in
            a new tab.
          </p>
        </Dialog>
      )}
    </section>
  )
}
