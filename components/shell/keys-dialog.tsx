import { useState } from 'react'
import { setAgreed, setCredentials, useAccess } from '@/components/api/access-store'
import { RememberSwitch, useKeyVariables } from '@/components/setup/model/key-field'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'

function Held({ names, none, forget }: { names: string[]; none: string; forget: (name: string) => void }) {
  if (names.length === 0) return <p className="text-muted">{none}</p>
  return (
    <ul className="space-y-1">
      {names.map((name) => (
        <li key={name} className="flex items-center justify-between gap-3">
          <code className="text-xs wrap-anywhere whitespace-pre-wrap">{name}</code>
          <Button small aria-label={`Forget ${name}`} onClick={() => forget(name)}>
            Forget
          </Button>
        </li>
      ))}
    </ul>
  )
}

function AddSecret() {
  const [name, setName] = useState('')
  const [value, setValue] = useState('')
  const add = () => {
    setCredentials({ secrets: { [name]: value } })
    setName('')
    setValue('')
  }
  return (
    <form action={add} className="flex gap-2">
      <TextField bare label="Secret name" placeholder="NAME" className="flex-1" value={name} onChange={setName} />
      <TextField
        bare
        label="Secret value"
        placeholder="Value"
        type="password"
        className="flex-1"
        value={value}
        onChange={setValue}
      />
      <Button type="submit" disabled={!/^[A-Za-z_]\w*$/.test(name) || !value}>
        Add
      </Button>
    </form>
  )
}

export function KeysDialog({ onClose }: { onClose: () => void }) {
  const { keys, secrets, agreed, isTeam } = useAccess()
  const variables = useKeyVariables()
  return (
    <Dialog title="Keys" onClose={onClose}>
      <p className="text-muted">
        Keys and secrets stay in this browser. The server uses them for a turn and never stores them.
      </p>
      <RememberSwitch />
      <Section title="Model keys, by address">
        <Held
          names={Object.keys(keys)}
          none="None. Paste one in the model picker."
          forget={(address) => setCredentials({ keys: { [address]: '' } })}
        />
        {variables.length > 0 && <p className="text-xs text-muted">The server also has {variables.join(', ')}.</p>}
      </Section>
      <Section title="Secrets for tools">
        <Held
          names={Object.keys(secrets)}
          none="None. A scenario refers to one as ${NAME}."
          forget={(name) => setCredentials({ secrets: { [name]: '' } })}
        />
        <AddSecret />
      </Section>
      {(!isTeam || agreed.length > 0) && (
        <Section title="Commands and addresses you allowed">
          <Held names={agreed} none="None." forget={(use) => setAgreed(agreed.filter((other) => other !== use))} />
        </Section>
      )}
    </Dialog>
  )
}
