import { checkedPolicy } from '../policies/pick'
import { policyParts } from '../scenario/tool-policies'
import type { Variant } from '../scenario/variant'
import { type Place, unappliedNote } from '../variants/unapplied'
import { readTextFile } from './files/read-text-file'
import { note } from './terminal/printed'

export interface VariantFlags {
  variant?: string
  policy?: string[]
}

export async function loadVariant(file: string): Promise<Variant> {
  const { readVariant } = await import('../scenario/variant-file')
  return readVariant(await readTextFile(file), file)
}

/** The file of `--variant` with each `--policy` laid over it, or undefined with neither. Says what cannot apply here. */
export async function variantFrom({ variant: file, policy }: VariantFlags, place: Place): Promise<Variant | undefined> {
  if (file === undefined && !policy) return undefined
  const own = file === undefined ? {} : await loadVariant(file)
  for (const text of policy ?? []) checkedPolicy(policyParts(text).policy)
  const variant = policy ? { ...own, policy: [...(own.policy ?? []), ...policy] } : own
  const left = unappliedNote(variant, place)
  if (left) note(left)
  return variant
}
