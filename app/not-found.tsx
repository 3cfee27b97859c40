import Link from 'next/link'
import { Empty } from '@/components/ui/notice'

export default function NotFound() {
  return (
    <Empty title="There is no such page">
      <Link href="/" className="link">
        Go to the playground
      </Link>
    </Empty>
  )
}
