import { useState } from 'react'
import { useApi } from '@/components/api/queries'
import { PickModelButton } from '@/components/setup/model/model-button'
import type { Placed } from '@/components/state/run/layout'
import { useRunState } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Switch } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { type ModelChoice, modelName } from '@/lib/scenario/model'
import { importedOf } from '@/lib/trace/traced'
import { ForkDialog } from './fork-dialog'

const HUMAN: ModelChoice = { provider: 'human', id: '' }

export function TraceForkDialog({ node, onClose }: { node: Placed; onClose: () => void }) {
  const id = useRunState((state) => state.id)
  const query = { step: Number.parseInt(node.id) }
  const { data, error } = useApi('GET /api/imports/{id}/scenario', id ? { params: { id }, query } : null)
  const picked = useScenario().model
  // The scripted model has no script for someone else's conversation.
  const [model, setModel] = useState(picked.provider === 'scripted' ? HUMAN : picked)
  const [fromRecording, setFromRecording] = useState(true)
  if (error)
    return (
      <Dialog title="This step cannot be forked" onClose={onClose}>
        <Notice bad>{error}</Notice>
      </Dialog>
    )
  if (!data) return null

  const { tools, model: traced } = data.scenario
  const byHand = tools.map((tool) => ({ ...tool, answer: { kind: 'hand' as const } }))
  const lacks = (part: 'system' | 'catalog') => importedOf(node.step)?.unrecorded.includes(part)
  return (
    <ForkDialog
      node={node}
      onClose={onClose}
      traced={{ ...data.scenario, model, tools: fromRecording ? tools : byHand }}
    >
      <div className="flex flex-wrap items-center gap-2">
        <PickModelButton model={model} onPick={setModel}>
          Goes on with: {model.provider === 'human' ? 'you as the model' : modelName(model)}
        </PickModelButton>
        {traced.id && traced.provider !== 'compatible' && modelName(traced) !== modelName(model) && (
          <Button look="quiet" onClick={() => setModel(traced)}>
            Use {traced.id}, as the trace did
          </Button>
        )}
      </div>
      <Switch
        label="Answer tools from the recording"
        hint="A call with the same arguments gets the recorded result. You answer any other by hand. No real tool runs."
        value={fromRecording}
        onChange={setFromRecording}
      />
      {(lacks('system') || lacks('catalog')) && (
        <Notice>
          <p>
            {lacks('system') && 'The trace has no system prompt, so the fork has none unless you write one. '}
            {lacks('catalog') &&
              'The trace has no catalog, so the model is sent only the names of the tools that were called.'}
          </p>
        </Notice>
      )}
    </ForkDialog>
  )
}
