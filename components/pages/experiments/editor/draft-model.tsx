import { X } from 'lucide-react'
import { useState } from 'react'
import { openModelPicker } from '@/components/setup/model/model-button'
import { useDraftEdits } from '@/components/state/experiment-drafts'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'
import { type ModelChoice, modelName } from '@/lib/scenario/model'

const ModelPicker = onDemand(async () => (await import('@/components/setup/model/model-picker')).ModelPicker)

/** The model of the draft on screen: its own, or the picker's. */
export function DraftModel({ model, isOwn }: { model: ModelChoice; isOwn: boolean }) {
  const { editDraft } = useDraftEdits()
  const [open, setOpen] = useState(false)
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <span className="text-xs font-medium text-muted">{isOwn ? 'Model, for this experiment only' : 'Model'}</span>
      <div className="flex gap-1">
        <Button
          aria-haspopup="dialog"
          aria-label={`Model: ${modelName(model)}`}
          className="min-w-0 flex-1 justify-start! font-normal!"
          onClick={isOwn ? () => setOpen(true) : openModelPicker}
        >
          <span className="truncate">{modelName(model)}</span>
        </Button>
        {isOwn && (
          <Button
            look="quiet"
            icon={X}
            label="Use the picker's model"
            onClick={() => editDraft({ model: undefined })}
          />
        )}
      </div>
      {open && (
        <ModelPicker value={model} onChange={(next) => editDraft({ model: next })} onClose={() => setOpen(false)} />
      )}
    </div>
  )
}
