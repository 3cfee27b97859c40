import { ChevronDown } from 'lucide-react'
import type { ComponentProps } from 'react'
import { create } from 'zustand'
import { useCaller } from '@/components/api/access-store'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { DialogButton } from '@/components/ui/dialog-button'
import { onDemand } from '@/components/ui/on-demand'
import { PROVIDERS } from '@/lib/models/providers'
import { isStandIn, type ModelChoice } from '@/lib/scenario/model'

const AnyModelPicker = onDemand(async () => (await import('./model-picker')).ModelPicker)
const ListedModelPicker = onDemand(async () => (await import('./listed-model-picker')).ListedModelPicker)

const ModelPicker = (picker: ComponentProps<typeof AnyModelPicker>) =>
  useCaller() ? <ListedModelPicker {...picker} /> : <AnyModelPicker {...picker} />

const usePicker = create(() => ({ open: false }))
export const openModelPicker = (): void => usePicker.setState({ open: true })

export function ModelButton() {
  const { model } = useScenario()
  const open = usePicker((state) => state.open)
  const standIn = isStandIn(model)
  const { label } = PROVIDERS[model.provider]
  return (
    <>
      <Button aria-haspopup="dialog" className="min-w-0 shrink!" onClick={openModelPicker}>
        <span className="sr-only">Model:</span>
        <span className="truncate">{standIn ? label : model.id}</span>
        <Chip className="max-sm:hidden lg:max-xl:hidden">{standIn ? 'no key needed' : label}</Chip>
        <ChevronDown size={13} className="shrink-0" />
      </Button>
      {open && (
        <ModelPicker
          value={model}
          onChange={(next) => editScenario({ model: next })}
          onClose={() => usePicker.setState({ open: false })}
        />
      )}
    </>
  )
}

type PickProps = ComponentProps<typeof Button> & { model: ModelChoice; onPick: (model: ModelChoice) => void }

/** Opens the picker for some other model than the one in the header. */
export const PickModelButton = ({ model, onPick, ...button }: PickProps) => (
  <DialogButton {...button} renderDialog={(close) => <ModelPicker value={model} onChange={onPick} onClose={close} />} />
)
