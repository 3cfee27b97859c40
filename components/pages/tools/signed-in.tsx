'use client'
import Link from 'next/link'
import { useRouter } from 'next/navigation'
import { api } from '@/components/api/client'
import { Empty } from '@/components/ui/notice'
import { useLoaded } from '@/components/ui/use-loaded'

/** Where an authorization server sends the person back. Its redirect carries no token, so the page hands the query on. */
export function SignedIn() {
  const router = useRouter()
  const { error } = useLoaded('query', async () => {
    const query = location.search
    // Keeps the authorization code out of the browser's history.
    history.replaceState(null, '', location.pathname)
    const { name } = await api<{ name: string }>('servers/signed-in', { body: { query } })
    router.replace(`/tools?${new URLSearchParams({ server: name })}`)
  })
  if (!error) return <Empty title="Finishing the sign-in…" />
  return (
    <Empty title="You are not signed in">
      <p role="alert" className="wrap-anywhere">
        {error}
      </p>
      <Link href="/tools" className="link">
        Back to the Tools page
      </Link>
    </Empty>
  )
}
