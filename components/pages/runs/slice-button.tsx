import { Scissors } from 'lucide-react'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import { SLICE } from '@/lib/cost/fat'
import type { ToolRollup } from '@/lib/trace/listing/rollup'

const SliceDialog = onDemand(async () => (await import('./slice-dialog')).SliceDialog)

/** For a tool with several results, which on average are larger than a slice. */
export function SliceButton({ tool, size, sized }: ToolRollup) {
  if (sized < 2 || size / sized < SLICE) return null
  return (
    <DialogButton
      address={`slice-${tool}`}
      small
      icon={Scissors}
      aria-label={`Find a slice of ${tool}`}
      renderDialog={(close) => <SliceDialog tool={tool} onClose={close} />}
    >
      Find a slice
    </DialogButton>
  )
}
