import { SignedIn } from '@/components/pages/tools/signed-in'

export const metadata = { title: 'Signing in' }

export default function Page() {
  return <SignedIn />
}
