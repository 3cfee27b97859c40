import { CircleDot } from 'lucide-react'
import { useState } from 'react'
import { useDebug } from '@/components/state/run/debug-store'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'

const BreakpointsDialog = onDemand(async () => (await import('./breakpoints-dialog')).BreakpointsDialog)

export function Breakpoints() {
  const count = useDebug(({ tools, onError, onRefusal }) => tools.length + Number(onError) + Number(onRefusal))
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button
        icon={CircleDot}
        label={count ? `Breakpoints: ${count} set` : 'Breakpoints'}
        className={count ? 'px-2! text-bad' : ''}
        onClick={() => setOpen(true)}
      >
        {count || undefined}
      </Button>
      {open && <BreakpointsDialog onClose={() => setOpen(false)} />}
    </>
  )
}
