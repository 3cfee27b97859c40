import { useCaller } from '@/components/api/access-store'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { ParsedField, Select, Switch } from '@/components/ui/fields/fields'
import { Person } from '@/lib/scenario/person'

const TRAITS = [
  ['tenant', 'Tenant'],
  ['role', 'Role'],
  ['segment', 'Segment'],
] as const

export function PersonSettings() {
  const { people, user, surface, identity } = useScenario()
  const caller = useCaller()
  const isReal = caller !== undefined && identity === 'sign-in'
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
      {caller && (
        <Switch
          label="Run as whoever is signed in"
          hint="Tools and access rules see the real person and role, with the project as their tenant."
          value={isReal}
          onChange={(on) => editScenario({ identity: on ? 'sign-in' : undefined })}
        />
      )}
      {isReal ? null : people.length > 0 ? (
        <Select label="Signed in" value={user ?? ''} options={[...options, ['', 'Nobody']]} onChange={signIn} />
      ) : (
        <ParsedField label="Signed-in user id" placeholder="Nobody" value={user ?? ''} accept={signIn} />
      )}
      <div className="grid grid-cols-2 gap-2">
        {person &&
          !isReal &&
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
