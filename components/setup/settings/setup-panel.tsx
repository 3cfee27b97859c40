import { useCaller } from '@/components/api/access-store'
import { ScenarioActions } from '@/components/setup/scenario/scenario-actions'
import { ScenarioSelect } from '@/components/setup/scenario/scenario-select'
import { ToolSettings } from '@/components/setup/tools/tool-settings'
import { editScenario, useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { ParsedField, TextArea } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { plural } from '@/lib/base/format'
import { policiesIn } from '@/lib/scenario/tool-policies'
import { AccessRuleSettings } from './access-rule-settings'
import { CapSettings } from './cap-settings'
import { CheckSettings } from './check-settings'
import { MemorySettings } from './memory-settings'
import { ModelSettings } from './model-settings'
import { ObservationSettings } from './observation-settings'
import { PersonSettings } from './person-settings'
import { DeferSettings } from './defer-settings'

interface SetupPanelProps {
  /** The run whose results a policy's fields can be picked from. */
  run?: string
  onScenarioChange: () => void
}

export function SetupPanel({ run, onScenarioChange }: SetupPanelProps) {
  const scenario = useScenario()
  const id = useScenarios((state) => state.id)
  const { preview, problems } = usePreview()
  const { name, system, user, policy, caps, checks, data } = scenario
  const caller = useCaller()
  const on = Object.values(checks).filter(Boolean).length
  const sections = [
    { title: 'Tool search', aside: scenario.defer ? 'on' : 'off', content: <DeferSettings /> },
    {
      title: 'Tools',
      aside: preview && `${preview.allowlist.length} of ${preview.catalog.length}`,
      content: <ToolSettings />,
      open: true,
    },
    {
      title: 'Observations',
      aside: [...new Set(policiesIn(scenario).map(({ kind }) => kind))].join(', '),
      content: <ObservationSettings run={run} />,
    },
    {
      title: 'Person',
      aside: (scenario.identity && caller?.person.name) ?? user ?? 'nobody',
      content: <PersonSettings />,
    },
    { title: 'Access rules', aside: policy.length, content: <AccessRuleSettings /> },
    { title: 'Memories', aside: data.memories.length, content: <MemorySettings /> },
    { title: 'Model settings', content: <ModelSettings /> },
    {
      title: 'Caps',
      aside: caps.iterations !== 'none' && plural(caps.iterations, 'iteration'),
      content: <CapSettings />,
    },
    { title: 'Checks', aside: `${on} of ${Object.keys(checks).length} on`, content: <CheckSettings /> },
  ]
  return (
    <>
      <div className="space-y-2.5 p-3.5">
        <ScenarioSelect onSelect={onScenarioChange} />
        <ScenarioActions onOpened={onScenarioChange} />
        {problems.map((problem) => (
          <Notice key={problem}>{problem}</Notice>
        ))}
        <ParsedField
          key={id}
          label="Name"
          value={name}
          accept={(text) => (text ? editScenario({ name: text }) : 'Enter a name.')}
        />
        <TextArea label="System prompt" value={system} onChange={(text) => editScenario({ system: text })} />
      </div>
      {sections.map(({ content, ...fold }) => (
        <Fold key={fold.title} className="border-t px-3.5 py-1.5" {...fold}>
          <div key={id} className="space-y-2.5">
            {content}
          </div>
        </Fold>
      ))}
    </>
  )
}
