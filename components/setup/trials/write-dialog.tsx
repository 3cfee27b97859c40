import { useState } from 'react'
import { callWithAccess } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { openModelPicker } from '@/components/setup/model/model-button'
import { addCases } from '@/components/state/scenario/cases-store'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Dialog } from '@/components/ui/dialog'
import { NumberField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { WrittenCount } from '@/lib/experiments/selection/case'
import { isStandIn, modelName } from '@/lib/scenario/model'

export function WriteDialog({ onClose }: { onClose: () => void }) {
  const scenario = useScenario()
  const [count, setCount] = useState(20)
  const { busy, error, attempt } = useAction()
  const ask = async () =>
    (await callWithAccess('POST /api/experiments/cases/write', { body: { scenario, count } })).cases
  const write = () => addCases(ask()).then(onClose)
  const standIn = isStandIn(scenario.model)
  const action = standIn
    ? { verb: 'Choose a model', onClick: openModelPicker }
    : { verb: busy ? 'Writing…' : 'Write the cases', disabled: busy, onClick: () => attempt(write) }
  return (
    <Dialog title="Have the model write cases" onClose={onClose} action={action}>
      <p className="text-muted">
        {standIn ? 'This needs a real model.' : `This is one call to ${modelName(scenario.model)}, with the catalog.`}{' '}
        The cases are marked as model-written. They echo the descriptions that they were written from, so they pass more
        easily than real prompts: check each one.
      </p>
      <NumberField
        label="How many"
        className="w-28"
        whole
        min={1}
        max={WrittenCount.maxValue ?? undefined}
        value={count}
        onChange={setCount}
      />
      {error && <Notice bad>{error}</Notice>}
    </Dialog>
  )
}
