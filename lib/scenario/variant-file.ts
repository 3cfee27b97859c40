import { InputError } from '../base/input-error'
import { parseWith } from '../base/parse-with'
import { readYaml, withoutEmptyKeys } from '../base/read-yaml'
import { writeYaml } from '../base/write-yaml'
import { Scenario } from './scenario'
import { Variant } from './variant'

const MAX_MEGABYTES = 20

export const VariantFile = Variant.extend({ version: Scenario.shape.version })

/** Reads a variant from YAML or JSON. It starts nothing and calls nothing. */
export function readVariant(text: string, label: string): Variant {
  const data = readYaml(text, label, MAX_MEGABYTES)
  if (data === null) throw new InputError(`${label} is empty. A variant needs at least one setting, such as "policy".`)
  if (typeof data === 'object' && 'variants' in data)
    throw new InputError(`${label} is an experiment. Put the keys of one of its variants in a file of their own.`)
  const { version: _, ...variant } = parseWith(VariantFile, withoutEmptyKeys(data, 1), label)
  return variant
}

export function writeVariant({ name, policy, ...rest }: Variant): string {
  return writeYaml({ version: 1, name, policy: policy?.length === 1 ? policy[0] : policy, ...rest })
}
