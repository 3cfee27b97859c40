import { GitFork } from 'lucide-react'
import { useServed } from '@/components/api/access-store'
import { diffAddress, runAddress } from '@/components/state/run/address'
import { useRunState } from '@/components/state/run/run-view'

export function ForkBanner() {
  const id = useRunState((state) => state.id)
  const fork = useRunState((state) => state.whole?.fork)
  const served = useServed()
  if (!fork || id === undefined) return null
  return (
    <p className="flex min-h-7 shrink-0 flex-wrap items-center gap-x-2.5 border-b px-3 text-xs text-muted">
      <GitFork size={13} />
      <span className="-ml-1 mr-auto">
        A fork with {fork.edits.length > 0 ? `its ${fork.edits.join(' and ')}` : 'nothing'} changed.
      </span>
      {served && (
        <>
          <a className="link py-1" href={runAddress(fork.from, fork.step)}>
            Open the original
          </a>
          <a className="link py-1" href={diffAddress(fork.from, id)}>
            Show the diff
          </a>
        </>
      )}
    </p>
  )
}
