import { z } from 'zod'
import { addressOf, PROVIDERS } from '../models/providers'
import { InputError } from '../base/input-error'
import type { Secrets } from '../tools/config/secret-references'
import type { ModelChoice } from '../scenario/model'

/** What the person hands over for one request. None of it is stored. */
export const Access = z
  .strictObject({
    /** Address → the key that was given for it. */
    keys: z.record(z.string(), z.string()).default({}),
    /** Name → the value of `${NAME}`. */
    secrets: z.record(z.string(), z.string()).default({}),
    /** The commands and addresses that the person has agreed to, word for word as `outsideUses` gives them. */
    agreed: z.array(z.string()).default([]),
  })
  .prefault({})
export type Access = z.infer<typeof Access>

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

/** The key for a model whose address the person has agreed to. A key from the browser is bound to its own address. */
export function keyFor(choice: ModelChoice, { keys }: Access): string | undefined {
  const { keyVariable, needsKey, label, baseUrl, wire } = PROVIDERS[choice.provider]
  if (wire === 'scripted') return undefined
  const address = addressOf(choice)
  if (address === undefined)
    throw new InputError(`${label} needs an address. Give one in the model picker or with --base-url.`)
  const key = keys[address]?.trim() || fromEnvironment(keyVariable)
  // A gateway at another address may hold the key itself.
  if (key === undefined && needsKey && address === (baseUrl ?? address))
    throw new MissingKeyError(`${label} needs a key. Paste one in the model picker, or set ${keyVariable}.`)
  return key
}

export const keyVariablesSet = (): string[] => [
  ...new Set(
    Object.values(PROVIDERS).flatMap(({ keyVariable }) =>
      keyVariable && fromEnvironment(keyVariable) ? keyVariable : [],
    ),
  ),
]

export const secretsOf =
  ({ secrets }: Access): Secrets =>
  (name) =>
    Object.hasOwn(secrets, name) ? secrets[name] : fromEnvironment(name)

/** The provider keys and the token in the environment. */
export const environmentKeys = (): string[] =>
  [...keyVariablesSet(), 'TURNSCOPE_TOKEN'].flatMap((name) => fromEnvironment(name) ?? [])
