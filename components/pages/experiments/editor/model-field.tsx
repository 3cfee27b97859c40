import { X } from 'lucide-react'
import { PickModelButton } from '@/components/setup/model/model-button'
import { Button } from '@/components/ui/button'
import type { Bound } from '@/components/ui/fields/fields'
import { type ModelChoice, modelName } from '@/lib/scenario/model'

interface FieldProps extends Bound<ModelChoice | undefined> {
  label: string
  /** The experiment's model, used while no other is chosen. */
  own: ModelChoice
}

export function ModelField({ label, value, own, onChange }: FieldProps) {
  const words = value ? modelName(value) : "The experiment's model"
  return (
    <div className="flex items-center gap-1">
      <PickModelButton
        aria-label={`${label}: ${words}`}
        className="min-w-0 shrink! font-normal!"
        model={value ?? own}
        onPick={onChange}
      >
        <span className="truncate">{words}</span>
      </PickModelButton>
      {value && <Button look="quiet" icon={X} label="Use the experiment's model" onClick={() => onChange(undefined)} />}
    </div>
  )
}
