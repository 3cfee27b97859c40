import { useState } from 'react'
import { setCredentials, useAccess } from '@/components/api/access-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Button } from '@/components/ui/button'
import { TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'

function SecretField({ name, isMissing, onSaved }: { name: string; isMissing: boolean; onSaved?: () => void }) {
  const [value, setValue] = useState('')
  const isHeld = useAccess(({ secrets }) => Object.hasOwn(secrets, name))
  const save = () => {
    setCredentials({ secrets: { [name]: value.trim() } })
    setValue('')
    onSaved?.()
  }
  const placeholder = isHeld ? 'Held by this browser' : isMissing ? 'Needs a value' : "Set in Turnscope's environment"
  return (
    <form action={save} className="flex max-w-md items-end gap-2">
      <TextField
        type="password"
        label={`Secret ${name}`}
        placeholder={placeholder}
        className="flex-1"
        value={value}
        onChange={setValue}
      />
      <Button type="submit" disabled={!value.trim()}>
        {isMissing ? 'Use it' : 'Replace'}
      </Button>
    </form>
  )
}

interface SecretFieldsProps {
  names: string[]
  onlyMissing?: boolean
  onSaved?: () => void
}

/** The values behind `${NAME}` references, which stay in this browser. */
export function SecretFields({ names, onlyMissing, onSaved }: SecretFieldsProps) {
  const missing = usePreview().preview?.missingSecrets ?? []
  return (
    <>
      {names.some((name) => missing.includes(name)) && (
        <Notice>This cannot be used until each secret has a value. What you enter stays in this browser.</Notice>
      )}
      {names
        .filter((name) => !onlyMissing || missing.includes(name))
        .map((name) => (
          <SecretField key={name} name={name} isMissing={missing.includes(name)} onSaved={onSaved} />
        ))}
    </>
  )
}
