import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { formatCount, plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import { withLoaded } from '@/lib/scenario/deferral'
import { allowedTools } from '@/lib/scenario/setup'
import type { CountedTool } from '@/lib/scenario/tool'
import { DeferFields } from './defer-fields'

const tokensOf = (tools: CountedTool[]) => `≈ ${formatCount(sumOf(tools, ({ tokens }) => tokens))} tokens`

export function DeferSettings() {
  const { defer } = useScenario()
  const { preview } = usePreview()
  const open = preview ? allowedTools(preview) : []
  return (
    <>
      <DeferFields value={defer} tools={open} onChange={(next) => editScenario({ defer: next || undefined })} />
      {preview && (
        <p className="text-xs text-muted">
          {preview.search
            ? `The first call carries ${tokensOf([...withLoaded(open, []), preview.search])} of tools, in place of ${tokensOf(open)}.`
            : `Every call carries ${plural(open.length, 'tool')}, ${tokensOf(open)}.`}
        </p>
      )}
    </>
  )
}
