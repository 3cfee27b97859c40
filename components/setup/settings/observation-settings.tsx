import { PolicyEditor } from '@/components/setup/policy/policy-editor'
import { POLICY_WORDS } from '@/components/setup/policy/policy-words'
import { withOverride } from '@/components/setup/tools/tool-settings'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { OptionalSelect } from '@/components/ui/fields/optional-select'
import { RemoveButton } from '@/components/ui/remove-button'
import { DEFAULT_POLICY } from '@/lib/policies/policy'
import { overrideKeys } from '@/lib/scenario/tool'
import { toolKeyOf } from '@/lib/tools/tool-names'

/** The policy for all tools, and those that single tools have in its place. */
export function ObservationSettings({ run }: { run?: string }) {
  const { observations, overrides } = useScenario()
  const catalog = usePreview().preview?.catalog ?? []
  const set = (key: string, policy: string | undefined) =>
    editScenario({ overrides: withOverride(overrides, key, { observations: policy }) })
  const own = Object.entries(overrides).filter(([, override]) => override.observations)
  const others = catalog.filter(({ source }) => !own.some(([key]) => key === toolKeyOf(source)))
  return (
    <>
      <PolicyEditor
        label={own.length > 0 ? 'For all other tools' : 'For all tools'}
        run={run}
        value={observations}
        onChange={(policy = DEFAULT_POLICY) => editScenario({ observations: policy })}
      />
      {own.map(([key, override]) => (
        <fieldset
          key={key}
          aria-label={key}
          className="relative min-w-0 rounded-lg border p-2.5 [&_label]:truncate [&_label]:pr-6"
        >
          <PolicyEditor
            label={`For ${key}`}
            tool={catalog.find(({ source }) => overrideKeys(source).includes(key))?.name}
            run={run}
            value={override.observations}
            onChange={(policy) => set(key, policy)}
          />
          <RemoveButton
            label={`Remove the policy of ${key}`}
            className="absolute top-1 right-1"
            onClick={() => set(key, undefined)}
          />
        </fieldset>
      ))}
      {others.length > 0 && (
        <OptionalSelect
          bare
          label="Give a tool its own policy"
          none="Give a tool its own policy…"
          options={others.map(({ name, source }) => [toolKeyOf(source), name] as const)}
          onChange={(key) => key && set(key, POLICY_WORDS.window.start)}
        />
      )}
    </>
  )
}
