import { CHECK_WORDS } from '@/components/setup/scenario/check-words'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { bindChanges } from '@/components/ui/fields/bind'
import { NumberField, Switch } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'
import type { Switches } from '@/lib/scenario/scenario'

export function CheckSettings() {
  const scenario = useScenario()
  const { checks } = scenario
  const field = bindChanges(scenario, editScenario)
  const switches = (...names: (keyof Switches)[]) =>
    names.map((name) => (
      <Switch
        key={name}
        label={CHECK_WORDS[name].label}
        hint={CHECK_WORDS[name].does}
        value={checks[name]}
        onChange={(on) => editScenario({ checks: { ...checks, [name]: on } })}
      />
    ))
  const limit = { whole: true, min: 1, className: 'pl-9' }
  return (
    <div className="space-y-4">
      <Section title="Input">
        {switches('inputSize')}
        {checks.inputSize && <NumberField label="Most tokens in a message" {...limit} {...field('maxInputTokens')} />}
        {switches('injection')}
      </Section>
      <Section title="Around each call">
        {switches('allowlist', 'identity', 'schema', 'repeat')}
        {checks.repeat && <NumberField label="Failures allowed" {...limit} {...field('maxEqualFailures')} />}
        {switches('approval', 'toolScope')}
      </Section>
      <Section title="On each result">{switches('secrets', 'personalData', 'untrusted')}</Section>
      <Section title="Output">{switches('leaks', 'grounding')}</Section>
    </div>
  )
}
