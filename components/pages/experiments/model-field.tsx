import { X } from 'lucide-react'
import { useState } from 'react'
import { Button } from '@/components/ui/button'
import { onDemand } from '@/components/ui/on-demand'
import { type ModelChoice, modelName } from '@/lib/scenario/model'

const ModelPicker = onDemand(async () => (await import('@/components/setup/model/model-picker')).ModelPicker)

interface FieldProps {
  label: string
  value: ModelChoice | undefined
  /** The experiment's model, used while no other is chosen. */
  own: ModelChoice
  onChange: (model: ModelChoice | undefined) => void
}

export function ModelField({ label, value, own, onChange }: FieldProps) {
  const [open, setOpen] = useState(false)
  const words = value ? modelName(value) : "The experiment's model"
  return (
    <div className="flex items-center gap-1">
      <Button
        aria-haspopup="dialog"
        aria-label={`${label}: ${words}`}
        className="min-w-0 shrink! font-normal!"
        onClick={() => setOpen(true)}
      >
        <span className="truncate">{words}</span>
      </Button>
      {value && <Button look="quiet" icon={X} label="Use the experiment's model" onClick={() => onChange(undefined)} />}
      {open && <ModelPicker value={value ?? own} onChange={onChange} onClose={() => setOpen(false)} />}
    </div>
  )
}
