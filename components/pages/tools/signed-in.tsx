'use client'
import { useQuery } from '@tanstack/react-query'
import { useRouter } from 'next/navigation'
import { call } from '@/components/api/call'
import { queryClient } from '@/components/api/queries'
import { Link } from '@/components/ui/link'
import { Empty } from '@/components/ui/notice'

/** Where an authorization server sends the person back. Its redirect carries no token, so the page hands the query on. */
export function SignedIn() {
  const router = useRouter()
  async function queryFn(): Promise<string> {
    const query = location.search
    // Keeps the authorization code out of the browser's history.
    history.replaceState(null, '', location.pathname)
    const { name } = await call('POST /api/servers/signed-in', { body: { query } })
    router.replace(`/tools?${new URLSearchParams({ server: name })}`)
    return name
  }
  const error = useQuery({ queryKey: ['sign-in'], queryFn }, queryClient).error?.message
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
