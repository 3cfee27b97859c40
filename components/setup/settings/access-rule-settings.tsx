import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { ParsedField } from '@/components/ui/fields/fields'
import { ListEditor } from '@/components/ui/fields/list-editor'
import { IdentityField, AccessRule } from '@/lib/scenario/person'

const EFFECTS = [
  ['deny', 'Closed tools'],
  ['only', 'Only these tools'],
  ['mandatoryApproval', 'A yes is mandatory for'],
] as const

const namesIn = (text: string, separator: RegExp = /,/): string[] | undefined =>
  text ? text.split(separator).flatMap((name) => name.trim() || []) : undefined

const writeWhen = (when: AccessRule['when']): string =>
  Object.entries(when)
    .map(([field, values]) => `${field} = ${[values].flat().join(' or ')}`)
    .join(', ')

function readWhen(text: string): AccessRule['when'] | undefined {
  const pairs = (namesIn(text) ?? []).map((pair) => {
    const [field = '', values = ''] = namesIn(pair, /=/) ?? []
    return [field, namesIn(values, / or /) ?? null]
  })
  return AccessRule.shape.when.safeParse(Object.fromEntries(pairs)).data
}

export function AccessRuleSettings() {
  const { policy, allow } = useScenario()
  return (
    <>
      <ListEditor<AccessRule>
        noun="rule"
        items={policy}
        blank={{ when: { segment: 'minor' } }}
        onChange={(next) => editScenario({ policy: next })}
      >
        {(rule, replace) => (
          <>
            <ParsedField
              label="When"
              placeholder="Always"
              value={writeWhen(rule.when)}
              accept={(text) => {
                const when = readWhen(text)
                return when
                  ? replace({ ...rule, when })
                  : `Write field = value, with ${IdentityField.options.join(', ')}.`
              }}
            />
            {EFFECTS.map(([effect, label]) => (
              <ParsedField
                key={effect}
                label={label}
                value={rule[effect]?.join(', ') ?? ''}
                accept={(text) => replace({ ...rule, [effect]: namesIn(text) })}
              />
            ))}
          </>
        )}
      </ListEditor>
      <ParsedField
        label="Allowlist"
        placeholder="Every tool"
        hint="Tool names, with commas between."
        value={allow?.join(', ') ?? ''}
        accept={(text) => editScenario({ allow: namesIn(text) })}
      />
    </>
  )
}
