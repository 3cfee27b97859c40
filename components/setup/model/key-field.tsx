import { setCredentials, useAccess } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import { type Bound, Switch, TextField } from '@/components/ui/fields/fields'
import { PROVIDERS } from '@/lib/models/providers'
import type { ProviderId } from '@/lib/scenario/model'

/** The names of the keys that the server has in its environment. */
export const useKeyVariables = (): string[] => useApi('GET /api/keys', {}).data?.variables ?? []

export function RememberSwitch() {
  const remember = useAccess((state) => state.remember)
  const hint = remember ? 'They stay in this browser until you forget them.' : 'They are gone when this tab closes.'
  return (
    <Switch label="Remember keys" hint={hint} value={remember} onChange={(on) => setCredentials({ remember: on })} />
  )
}

interface KeyFieldProps extends Bound<string> {
  provider: ProviderId
  /** The server has this provider's variable. */
  inEnvironment: boolean
}

export function KeyField({ provider, inEnvironment, ...field }: KeyFieldProps) {
  const { keyVariable, keyPage, needsKey } = PROVIDERS[provider]
  const hint = (
    <>
      It is sent only to this model’s address, when you list, test or run.{' '}
      {keyPage && (
        <a href={keyPage} target="_blank" rel="noreferrer" className="link">
          Get a key
        </a>
      )}
    </>
  )
  const placeholder = inEnvironment
    ? `Using ${keyVariable} from the server`
    : needsKey
      ? 'Paste your key'
      : 'Only if the server asks for one'
  return (
    <>
      <TextField label="Key" type="password" placeholder={placeholder} hint={hint} {...field} />
      {field.value && <RememberSwitch />}
    </>
  )
}
