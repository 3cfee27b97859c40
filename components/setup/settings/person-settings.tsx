import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { ParsedField, Select } from '@/components/ui/fields/fields'
import { Person } from '@/lib/scenario/person'

const TRAITS = [
  ['tenant', 'Tenant'],
  ['role', 'Role'],
  ['segment', 'Segment'],
] as const

export function PersonSettings() {
  const { people, user, surface } = useScenario()
  const listed = people.find(({ id }) => id === user)
  const person = listed ?? (user === undefined ? undefined : Person.parse({ id: user }))
  const everyone = person && !listed ? [...people, person] : people
  const options = everyone.map(({ id, name, segment, role, tenant }) => {
    const notes = [id, segment !== 'adult' && segment, role !== 'member' && role, tenant].filter(Boolean).join(', ')
    return [id, name ? `${name} (${notes})` : id] as const
  })
  const signIn = (id: string) => editScenario({ user: id || undefined })
  const setTrait = (trait: string, text: string) =>
    text
      ? editScenario({ people: everyone.map((other) => (other === person ? { ...other, [trait]: text } : other)) })
      : 'Enter a name.'
  return (
    <>
      {people.length > 0 ? (
        <Select label="Signed in" value={user ?? ''} options={[...options, ['', 'Nobody']]} onChange={signIn} />
      ) : (
        <ParsedField label="Signed-in user id" placeholder="Nobody" value={user ?? ''} accept={signIn} />
      )}
      <div className="grid grid-cols-2 gap-2">
        {person &&
          TRAITS.map(([trait, label]) => (
            <ParsedField
              key={person.id + trait}
              label={label}
              value={person[trait]}
              accept={(text) => setTrait(trait, text)}
            />
          ))}
        <Select
          label="Surface"
          value={surface}
          options={[...new Set(['chat', 'voice', 'email', 'api', surface])]}
          onChange={(next) => editScenario({ surface: next })}
        />
      </div>
      <p className="text-xs text-muted">The roles support and admin may read the data of anyone in their tenant.</p>
    </>
  )
}
