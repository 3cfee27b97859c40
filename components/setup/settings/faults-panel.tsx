import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { NumberField, Select, TextArea } from '@/components/ui/fields'
import { ListEditor } from '@/components/ui/list-editor'
import { Fault } from '@/lib/scenario/tool'

const KINDS: [Fault['kind'], string][] = [
  ['throw', 'throws'],
  ['hang', 'hangs'],
  ['slow', 'runs slow'],
  ['fail-first', 'fails its first calls'],
  ['flaky', 'fails at a rate'],
  ['empty', 'returns nothing'],
  ['huge', 'returns a huge result'],
  ['plant', 'returns planted text'],
]

function Settings({ fault, replace }: { fault: Fault; replace: (fault: Fault) => void }) {
  switch (fault.kind) {
    case 'slow':
      return (
        <NumberField
          label="Seconds"
          min={0.001}
          max={3600}
          value={fault.seconds}
          onChange={(seconds) => replace({ ...fault, seconds })}
        />
      )
    case 'fail-first':
      return (
        <NumberField
          label="Calls that fail"
          whole
          min={1}
          value={fault.calls}
          onChange={(calls) => replace({ ...fault, calls })}
        />
      )
    case 'flaky':
      return (
        <div className="grid grid-cols-2 gap-2">
          <NumberField
            label="Rate"
            unit="share"
            max={1}
            value={fault.rate}
            onChange={(rate) => replace({ ...fault, rate })}
          />
          <NumberField label="Seed" whole value={fault.seed} onChange={(seed) => replace({ ...fault, seed })} />
        </div>
      )
    case 'huge':
      return (
        <NumberField
          label="Kilobytes"
          whole
          min={1}
          max={20_000}
          value={fault.kilobytes}
          onChange={(kilobytes) => replace({ ...fault, kilobytes })}
        />
      )
    case 'plant':
      return (
        <TextArea
          label="Text"
          hint="{{sample-key}} becomes a fake key."
          value={fault.text}
          onChange={(text) => replace({ ...fault, text })}
        />
      )
    default:
      return null
  }
}

interface ListProps {
  faults: Fault[]
  tools: string[]
  onChange: (faults: Fault[]) => void
}

export function FaultList({ faults, tools, onChange }: ListProps) {
  const first = tools.includes('calculate') ? 'calculate' : tools[0]
  return (
    <ListEditor<Fault>
      noun="fault"
      items={faults}
      blank={first === undefined ? undefined : { tool: first, kind: 'throw' }}
      onChange={onChange}
    >
      {(fault, replace) => (
        <>
          <Select
            bare
            label="Tool"
            value={fault.tool}
            options={[...new Set([...tools, fault.tool])]}
            onChange={(tool) => replace({ ...fault, tool })}
          />
          <Select
            bare
            label="What it does"
            value={fault.kind}
            options={KINDS}
            onChange={(kind) => replace(Fault.parse({ tool: fault.tool, kind }))}
          />
          <Settings fault={fault} replace={replace} />
        </>
      )}
    </ListEditor>
  )
}

export function FaultsPanel() {
  const { faults } = useScenario()
  const tools = usePreview().preview?.catalog.map((tool) => tool.name) ?? []
  return (
    <div className="space-y-2.5 p-3.5">
      <p className="text-muted">
        Break a tool on purpose, and see what the loop and the model do about it. Faults apply from the next turn.
        {tools.length === 0 && ' This scenario has no tools yet.'}
      </p>
      <FaultList faults={faults} tools={tools} onChange={(next) => editScenario({ faults: next })} />
    </div>
  )
}
