import { X } from 'lucide-react'
import { PickModelButton } from '@/components/setup/model/model-button'
import { useDraftEdits } from '@/components/state/experiment-drafts'
import { editScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { type ModelChoice, modelName } from '@/lib/scenario/model'

/** The model of the draft on screen: its own, or the picker's. */
export function DraftModel({ model, isOwn }: { model: ModelChoice; isOwn: boolean }) {
  const { editDraft } = useDraftEdits()
  const edit = isOwn ? editDraft : editScenario
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <span className="text-xs font-medium text-muted">{isOwn ? 'Model, for this experiment only' : 'Model'}</span>
      <div className="flex gap-1">
        <PickModelButton
          aria-label={`Model: ${modelName(model)}`}
          className="min-w-0 flex-1 justify-start! font-normal!"
          model={model}
          onPick={(next) => edit({ model: next })}
        >
          <span className="truncate">{modelName(model)}</span>
        </PickModelButton>
        {isOwn && (
          <Button
            look="quiet"
            icon={X}
            label="Use the picker's model"
            onClick={() => editDraft({ model: undefined })}
          />
        )}
      </div>
    </div>
  )
}
