import { at } from '../../base/json-path'
import type { Access } from '../../engine/access'
import type { Variant } from '../../scenario/variant'
import { buildVariant } from '../../tools/config/build-variant'
import { readPastedJson } from '../../tools/config/pasted-json'
import type { Instructions } from '../../tools/mcp/instructions'
import { serverUse } from '../../tools/outside-uses'
import { unappliedNote } from '../../variants/unapplied'
import { readTextFile } from '../files/read-text-file'
import { agreeToUses } from '../run'
import type { ScenarioFlags } from '../scenario-flags'
import { note } from '../terminal/printed'
import { typedServers } from '../tools/typed-servers'
import { loadVariant } from '../variant-flags'

type Flags = ScenarioFlags & { variant?: string[]; trust?: boolean }

/** A trial's variants: one for each `--against-mcp`, and one for each `--variant`. */
export async function variantsOf(flags: Flags, access: Access): Promise<Variant[]> {
  const variants = (flags.againstMcp ?? []).map((line) => buildVariant(typedServers([line], flags, access)))
  for (const file of flags.variant ?? []) {
    const variant = await loadVariant(file)
    const left = unappliedNote(variant, 'trial')
    if (left) note(left)
    await agreeToUses(Object.values(variant.servers ?? {}).map(serverUse), 'This variant', access, flags.trust)
    variants.push(variant)
  }
  return variants
}

/** The instructions in snapshots. They go under the name of the build that they are compared with, as its own do. */
export async function filedInstructions(files: string[] = [], [first]: Variant[]): Promise<Instructions[]> {
  const [server = 'server'] = Object.keys(first?.servers ?? {})
  const catalogs = await Promise.all(files.map(async (file) => readPastedJson(await readTextFile(file), 'catalog')))
  return catalogs.flatMap((catalog) => {
    const text = at(catalog, 'instructions')
    return typeof text === 'string' && text.trim() ? { server, text: text.trim() } : []
  })
}
