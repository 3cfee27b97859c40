import { GitFork } from 'lucide-react'
import { lazy, Suspense, useState } from 'react'
import { useServed } from '@/components/api/access-store'
import type { Placed } from '@/components/graph/layout'
import { Button } from '@/components/ui/button'

const ForkDialog = lazy(() => import('./fork-dialog'))

export function ForkButton({ node }: { node: Placed }) {
  // The step is held, since a live run moves on while the dialog is open.
  const [from, setFrom] = useState<Placed>()
  if (!useServed()) return null
  return (
    <>
      <Button small icon={GitFork} aria-label="Fork from here" title="Fork from here" onClick={() => setFrom(node)}>
        Fork
      </Button>
      <Suspense>{from && <ForkDialog node={from} onClose={() => setFrom(undefined)} />}</Suspense>
    </>
  )
}
