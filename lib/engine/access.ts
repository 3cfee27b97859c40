import type { Access } from './access-schema'
import { PROVIDERS } from '../models/providers'
import { InputError } from '../base/input-error'
import type { Secrets } from '../tools/config/secret-references'
import type { Caller } from './team/caller'
import { OWN_SECRETS } from '../base/own-secrets'

// Only the type, so that a short command can use this file without loading zod.
export type * from './access-schema'

export class ConsentError extends InputError {
  constructor(readonly uses: string[]) {
    super(`This scenario reaches outside Turnscope, which needs your agreement:\n${uses.join('\n')}`)
  }
}

export class MissingKeyError extends InputError {}

export function requireConsent(uses: readonly string[], { agreed }: Access): void {
  const missing = uses.filter((use) => !agreed.includes(use))
  if (missing.length > 0) throw new ConsentError(missing)
}

export const fromEnvironment = (name: string | undefined) => (name && process.env[name]?.trim()) || undefined

export const keyVariablesSet = (): string[] => [
  ...new Set(
    Object.values(PROVIDERS).flatMap(({ keyVariable }) =>
      keyVariable && fromEnvironment(keyVariable) ? keyVariable : [],
    ),
  ),
]

interface Asking {
  access: Access
  caller?: Caller
}

/** A variable that the person may read, which on a team server is none. */
export const ownVariable = ({ caller }: Asking, name: string) => (caller ? undefined : fromEnvironment(name))

export const secretsOf =
  (asking: Asking): Secrets =>
  (name) =>
    Object.hasOwn(asking.access.secrets, name) ? asking.access.secrets[name] : ownVariable(asking, name)

/** The provider keys and our own secrets in the environment. */
export const environmentKeys = (): string[] =>
  [...keyVariablesSet(), ...OWN_SECRETS].flatMap((name) => fromEnvironment(name) ?? [])
