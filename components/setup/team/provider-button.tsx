import { LogIn } from 'lucide-react'
import type { ComponentProps } from 'react'
import { call } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'

/** Signs in at the provider, and comes back to this address. */
async function signIn(): Promise<void> {
  const { pathname, searchParams, hash } = new URL(location.href)
  searchParams.delete('sign-in')
  const { url } = await call('POST /api/sign-in', { body: { next: `${pathname}?${searchParams}${hash}` } })
  location.assign(url)
}

export function ProviderButton({ provider, ...button }: { provider: string } & ComponentProps<typeof Button>) {
  const { busy, error, attempt } = useAction()
  return (
    <>
      <Button icon={LogIn} disabled={busy} className="max-w-full" onClick={() => attempt(signIn)} {...button}>
        <span className="truncate">Sign in with {provider}</span>
      </Button>
      {error && <Notice bad>{error}</Notice>}
    </>
  )
}
