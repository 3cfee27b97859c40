import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { bind } from '@/components/ui/fields/bind'
import { type Bound, NumberField, Select, TextArea } from '@/components/ui/fields/fields'
import { ListEditor } from '@/components/ui/fields/list-editor'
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
      return <NumberField label="Seconds" min={0.001} max={3600} {...bind(fault, replace)('seconds')} />
    case 'fail-first':
      return <NumberField label="Calls that fail" whole min={1} {...bind(fault, replace)('calls')} />
    case 'flaky':
      return (
        <div className="grid grid-cols-2 gap-2">
          <NumberField label="Rate" unit="share" max={1} {...bind(fault, replace)('rate')} />
          <NumberField label="Seed" whole {...bind(fault, replace)('seed')} />
        </div>
      )
    case 'huge':
      return <NumberField label="Kilobytes" whole min={1} max={20_000} {...bind(fault, replace)('kilobytes')} />
    case 'plant':
      return <TextArea label="Text" hint="{{sample-key}} becomes a fake key." {...bind(fault, replace)('text')} />
    default:
      return null
  }
}

export function FaultList({ value: faults, tools, onChange }: Bound<Fault[]> & { tools: string[] }) {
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
          <Select bare label="Tool" options={[...new Set([...tools, fault.tool])]} {...bind(fault, replace)('tool')} />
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
      <FaultList value={faults} tools={tools} onChange={(next) => editScenario({ faults: next })} />
    </div>
  )
}
