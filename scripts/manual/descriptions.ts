import { readFileSync } from 'node:fs'
import YAML from 'yaml'
import { z } from 'zod'

const Tables = z.record(z.string(), z.record(z.string(), z.string()))

/** Table → name → description. They are kept out of the schemas, since the browser would have to download them. */
export const descriptionsOf = (file: string) =>
  Tables.parse(YAML.parse(readFileSync(new URL(`descriptions/${file}.yaml`, import.meta.url), 'utf8')))

/** Pairs each name with its description. Throws if one has none, or if a description has outlived its name. */
export function described(names: string[], file: string, table: string): [name: string, description: string][] {
  const given = descriptionsOf(file)[table] ?? {}
  const changes = [
    ...names.filter((name) => !(name in given)).map((name) => `describe ${name}`),
    ...Object.keys(given)
      .filter((name) => !names.includes(name))
      .map((name) => `remove ${name}`),
  ]
  if (changes.length > 0)
    throw new Error(`In scripts/manual/descriptions/${file}.yaml, under "${table}": ${changes.join(', ')}.`)
  return names.map((name) => [name, given[name] ?? ''])
}
