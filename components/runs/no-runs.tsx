import Link from 'next/link'
import { Empty } from '@/components/ui/notice'

export const NoRuns = () => (
  <Empty title="No runs yet">
    <p>
      Every turn is stored here as it happens.{' '}
      <Link href="/" className="link">
        Run one in the playground
      </Link>
      , or with <code>npx turnscope run trip-cost</code>.
    </p>
  </Empty>
)
