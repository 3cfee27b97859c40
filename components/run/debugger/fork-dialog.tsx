import { type ReactNode, useState } from 'react'
import { useAction } from '@/components/api/use-action'
import { observationEvent } from '@/components/run/inspector/event-content'
import { PickModelButton } from '@/components/setup/model/model-button'
import { useDebug } from '@/components/state/run/debug-store'
import type { Placed } from '@/components/state/run/layout'
import { useRunView } from '@/components/state/run/run-view'
import { useWholeEvent } from '@/components/state/run/use-whole-event'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Dialog } from '@/components/ui/dialog'
import { Select, Switch, TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { useUnsent } from '@/components/ui/fields/use-unsent'
import { textOf } from '@/lib/base/content'
import type { ForkEdits } from '@/lib/loop/interventions'
import { modelName } from '@/lib/scenario/model'
import type { Scenario } from '@/lib/scenario/scenario'
import { toolKeyOf } from '@/lib/tools/tool-names'
import { contentOf } from '@/lib/trace/content-of'
import { rootTurn, type Step } from '@/lib/trace/step'

const CHANGES = {
  arguments: ['The arguments', 'The call is guarded and run again, as if the model had written this.'],
  observation: ['The observation', 'The model is shown this instead. The tool is not run again.'],
  message: ['The message', 'The turn starts again from this message.'],
  prompt: ['The system prompt', 'It applies from this step on.'],
  description: ["A tool's description", 'It applies from this step on.'],
  model: ['The model', 'It takes over from this step.'],
  setup: ['Everything in the Setup panel', 'The fork goes on under the Setup and Faults panels as they are now.'],
  nothing: ['Nothing', 'This step is done again as it was.'],
} as const
type Change = keyof typeof CHANGES

function changesFor(step: Step): Change[] {
  const general: Change[] = ['prompt', 'description', 'model', 'setup', 'nothing']
  if (step.kind === 'observe') return ['observation', 'arguments', 'message', ...general]
  if ('call' in step)
    return ['arguments', ...(step.call.observed ? (['observation'] as const) : []), 'message', ...general]
  return step.kind === 'decide' ? [...general, 'message'] : ['message', ...general]
}

interface ForkDialogProps {
  node: Placed
  onClose: () => void
  /** The scenario for a fork of an imported run. `children` are then its controls, including the model. */
  traced?: Scenario
  children?: ReactNode
}

export function ForkDialog({ node: { id, step, index }, onClose, traced, children }: ForkDialogProps) {
  const { getState, fork } = useRunView()
  const turn = rootTurn(step.turn)
  const scenario = traced ?? turn.setup.scenario
  const catalog =
    traced?.tools.map(({ name, description }) => ({ name, description, source: { kind: 'hand' as const, name } })) ??
    turn.setup.catalog
  const call = 'call' in step ? step.call : undefined
  const offered = changesFor(step).filter(
    (name) => (name !== 'description' || catalog.length > 0) && !(traced && (name === 'model' || name === 'setup')),
  )
  const [change, setChange] = useState(offered[0] ?? 'nothing')
  const [toolName, setToolName] = useState(call?.tool?.name ?? catalog[0]?.name ?? '')
  const [typed, setTyped] = useUnsent<Record<string, string>>(`runs/${getState().id}/fork ${id}`, {})
  const [isError, setIsError] = useState(call?.observed?.outcome !== 'ok')
  const [model, setModel] = useState(scenario.model)
  const [stepping, setStepping] = useState(false)
  const current = useScenario()
  const { busy, error, attempt } = useAction()

  const tool = catalog.find(({ name }) => name === toolName)
  const event =
    change === 'message' ? turn.started : change === 'observation' ? call && observationEvent(call) : undefined
  const loaded = useWholeEvent(event?.clipped ? event : undefined)
  const whole = event?.clipped ? loaded.data : event
  const originals: Partial<Record<Change, string>> = {
    arguments: call?.request.rawArgs,
    prompt: scenario.system,
    description: tool?.description,
  }
  const field = change === 'description' ? `${change} ${toolName}` : change
  const text = typed[field] ?? (whole ? textOf(contentOf(whole)) : originals[change])

  function forkNow(): Promise<void> {
    const key = tool ? toolKeyOf(tool.source) : ''
    const edits: Partial<Record<Change, ForkEdits>> = {
      message: { message: text },
      arguments: { rawArgs: text },
      observation: { observation: { text: text ?? '', isError } },
    }
    const scenarios: Partial<Record<Change, Scenario>> = {
      prompt: { ...scenario, system: text ?? '' },
      description: {
        ...scenario,
        overrides: { ...scenario.overrides, [key]: { ...scenario.overrides[key], description: text } },
      },
      model: { ...scenario, model },
      setup: current,
    }
    useDebug.setState({ step: stepping })
    return fork(Number.parseInt(id), edits[change] ?? {}, scenarios[change] ?? scenario).then(() => {
      setTyped(undefined)
      onClose()
    })
  }

  const [label, hint] = CHANGES[change]
  const isLoading = event !== undefined && !whole
  const action = { verb: 'Fork and run', disabled: busy || isLoading, onClick: () => attempt(forkNow) }
  const footer = (
    <div className="mr-auto">
      <Switch label="Step through it" value={stepping} onChange={setStepping} />
    </div>
  )
  return (
    <Dialog title={`Fork from step ${index + 1}`} onClose={onClose} action={action} footer={footer}>
      <p className="text-muted">
        A new run goes on from here. This one stays as it is, and earlier tools are not run again.
      </p>
      <Select
        label="What to change"
        hint={hint}
        value={change}
        options={offered.map((name) => [name, CHANGES[name][0]] as const)}
        onChange={setChange}
      />
      {change === 'description' && (
        <Select label="Tool" value={toolName} options={catalog.map(({ name }) => name)} onChange={setToolName} />
      )}
      {text !== undefined && (
        <TextArea
          bare
          code
          rows={7}
          label={label}
          value={text}
          onChange={(next) => setTyped({ ...typed, [field]: next })}
        />
      )}
      {change === 'observation' && <Switch label="It is an error" value={isError} onChange={setIsError} />}
      {change === 'model' && (
        <PickModelButton model={model} onPick={setModel}>
          Choose a model: {modelName(model)}
        </PickModelButton>
      )}
      {children}
      {(error ?? loaded.error) && <Notice bad>{error ?? loaded.error}</Notice>}
    </Dialog>
  )
}
