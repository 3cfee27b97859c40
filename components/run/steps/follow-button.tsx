import { ArrowDown } from 'lucide-react'
import { useRunView, useStatus } from '@/components/state/run/run-view'
import { Button } from '@/components/ui/button'

/** While a turn runs, goes back to its latest step and stays with it. */
export function FollowButton({ toEnd }: { toEnd: () => void }) {
  const { select } = useRunView()
  if (useStatus() !== 'running') return null
  function follow(): void {
    select(undefined)
    toEnd()
  }
  return (
    <Button small icon={ArrowDown} onClick={follow} className="absolute right-5 bottom-4 z-20 shadow-md">
      Follow
    </Button>
  )
}
