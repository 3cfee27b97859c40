import type { ReactNode } from 'react'
import { PolicyEditor } from '@/components/setup/policy/policy-editor'
import { BuildField } from '@/components/setup/servers/build-field'
import { FaultList } from '@/components/setup/settings/faults-panel'
import { useDraftEdits } from '@/components/state/experiment-drafts'
import { bindChanges } from '@/components/ui/fields/bind'
import { type Bound, NumberField, ParsedField, Select, TextArea, TextField } from '@/components/ui/fields/fields'
import { ListEditor } from '@/components/ui/fields/list-editor'
import { OptionalSelect } from '@/components/ui/fields/optional-select'
import { RemoveButton } from '@/components/ui/remove-button'
import { Section } from '@/components/ui/section'
import { changesOf, type Design, MOST_VARIANTS, type Variant } from '@/lib/experiments/compare/design'
import type { ToolContract } from '@/lib/scenario/tool'
import { policyParts } from '@/lib/scenario/tool-policies'
import { toolKeyOf } from '@/lib/tools/tool-names'
import { unappliedKeys } from '@/lib/variants/unapplied'
import { CommandField, EnvField } from '@/components/setup/experiment/command-field'
import { ModelField } from './model-field'
import { DeferFields } from '@/components/setup/settings/defer-fields'

const CHANGES = [
  ['policy', 'The policy'],
  ['tools', 'The tools'],
  ['servers', 'The build of the server'],
  ['defer', 'The tool search'],
  ['retries', 'The retry budget'],
  ['faults', 'The faults'],
  ['model', 'The model'],
  ['system', 'The system prompt'],
  ['command', 'The command'],
  ['env', 'The variables'],
] as const
type Change = (typeof CHANGES)[number][0]

function PolicyField({ value: text, tools, onChange }: Bound<string> & { tools: ToolContract[] }) {
  const { tool = '', policy } = policyParts(text)
  const set = (key: string, next = policy) => onChange(key ? `${key}=${next}` : next)
  const keys = new Set([...tools.map(({ source }) => toolKeyOf(source)), ...(tool ? [tool] : [])])
  return (
    <>
      <PolicyEditor
        label="Policy"
        value={policy}
        tool={tools.find(({ source }) => toolKeyOf(source) === tool)?.name}
        onChange={(next) => set(tool, next)}
      />
      {tools.length === 0 ? (
        <TextField
          label="For"
          placeholder="All tools"
          value={tool}
          onChange={(key) => set(key.replace(/[\s:=]/g, ''))}
        />
      ) : (
        <Select label="For" value={tool} options={[['', 'All tools'], ...keys]} onChange={(key) => set(key)} />
      )}
    </>
  )
}

type FieldsProps = Bound<Variant> & { design: Design; tools: ToolContract[] }

function VariantFields({ value: variant, design: { scenario, command }, tools, onChange }: FieldsProps) {
  const change = (part: Variant) => onChange({ ...variant, ...part })
  const field = bindChanges(variant, change)
  const names = tools.map(({ name }) => name)
  const { policy = [], faults = [] } = variant
  const starts: Record<Change, Variant> = {
    policy: { policy: ['window:1000'] },
    tools: { tools: scenario.allow ?? names },
    servers: { servers: scenario.servers },
    defer: { defer: !scenario.defer },
    retries: { retries: 2 },
    faults: { faults: scenario.faults },
    model: { model: scenario.model },
    system: { system: scenario.system },
    command: { command },
    env: { env: {} },
  }
  const fields: Record<Change, ReactNode> = {
    policy: policy.map((text, index) => (
      <PolicyField
        key={index}
        value={text}
        tools={tools}
        onChange={(next) => change({ policy: policy.with(index, next) })}
      />
    )),
    tools: (
      <ParsedField
        label="Tools"
        hint={`The only ones offered, with commas between.${command ? '' : ' Any built-in tool can be named.'}`}
        value={variant.tools?.join(', ') ?? ''}
        accept={(text) => change({ tools: text.split(/[,\s]+/).filter(Boolean) })}
      />
    ),
    servers: (
      <BuildField own={scenario.servers} value={variant.servers} onChange={(servers = {}) => change({ servers })} />
    ),
    defer: <DeferFields value={variant.defer} tools={tools} onChange={(defer) => change({ defer })} />,
    retries: <NumberField label="Retries of each read-only tool" whole max={10} {...field('retries')} />,
    faults: (
      <>
        <p className="text-xs font-medium text-muted">Faults, in place of the scenario's</p>
        <FaultList value={faults} tools={names} onChange={(next) => change({ faults: next })} />
      </>
    ),
    model: <ModelField label="This variant's model" own={scenario.model} {...field('model')} />,
    system: <TextArea label="System prompt" value={variant.system ?? ''} onChange={(system) => change({ system })} />,
    command: (
      <CommandField
        label="This variant’s command"
        value={variant.command ?? []}
        onChange={(next) => change({ command: next })}
      />
    ),
    env: <EnvField label="This variant’s variables" value={variant.env ?? {}} onChange={(env) => change({ env })} />,
  }
  const applies = (key: Change) => unappliedKeys({ [key]: [] }, command ? 'command' : 'loop').length === 0
  const left = CHANGES.filter(([key]) => variant[key] === undefined && applies(key))
  return (
    <>
      <TextField
        bare
        label="Variant name"
        className="font-medium"
        placeholder={changesOf(variant)}
        value={variant.name ?? ''}
        onChange={(name) => change({ name: name.trim() ? name : undefined })}
      />
      {CHANGES.filter(([key]) => variant[key] !== undefined).map(([key, words]) => (
        <div key={key} className="-mr-7.5 flex items-start gap-1 border-t pt-2">
          <div className="min-w-0 flex-1 space-y-2">{fields[key]}</div>
          <RemoveButton label={`Leave ${words.toLowerCase()} unchanged`} onClick={() => change({ [key]: undefined })} />
        </div>
      ))}
      {left.length > 0 && (
        <OptionalSelect
          bare
          label="Change"
          none="Change…"
          options={left}
          onChange={(key) => key && change(starts[key])}
        />
      )}
    </>
  )
}

export function VariantsEditor({ design, tools }: { design: Design; tools: ToolContract[] }) {
  const { editDesign } = useDraftEdits()
  return (
    <Section title="Variants" aside="The others are held against the first">
      <div className="grid grid-cols-[repeat(auto-fill,minmax(15rem,1fr))] items-start gap-2 [&>button]:w-fit">
        <ListEditor<Variant>
          noun="variant"
          items={design.variants}
          blank={design.variants.length < MOST_VARIANTS ? {} : undefined}
          onChange={(variants) => editDesign({ variants })}
        >
          {(variant, replace) => <VariantFields value={variant} design={design} tools={tools} onChange={replace} />}
        </ListEditor>
      </div>
    </Section>
  )
}
