import { InputError } from '../../base/input-error'
import { countTool } from '../../cost/count-tokens'
import type { CountedTool } from '../../scenario/tool'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import { propertiesOf } from '../../tools/catalog'
import { renamesOf } from '../../tools/diff/renames'
import { snapshotToolOf } from '../../tools/diff/snapshot-of'
import { toolKeyOf } from '../../tools/tool-names'
import type { Wording } from './case'
import { knownAs, type SelectionRequest, type TriedCatalog, type TriedTool } from './selection'

export const triedTool = ({ name, description, parameters }: Wording): CountedTool =>
  countTool({ ...DEFAULT_TERMS, name, description, parameters, source: { kind: 'canned' as const, name } })

const takes = (tool: Wording) => Object.keys(propertiesOf(tool.parameters)).toSorted().join()

/** A tool that stands where a missing one stood, and takes the same arguments, is that tool renamed. */
export function lineUpFile(first: TriedTool[], { name, tools }: SelectionRequest['against'][number]): TriedCatalog {
  const names = new Set(tools.map((tool) => tool.name))
  if (names.size < tools.length) throw new InputError(`${name} has two tools of one name. Rename or remove one.`)
  const byName = new Map(first.map((tool) => [tool.name, tool]))
  const paired = tools.map((tool, index): TriedTool => {
    const there = first[index]
    const old = byName.get(tool.name) ?? (there && !names.has(there.name) && takes(there) === takes(tool) && there)
    const tried = triedTool(tool)
    return old ? { ...tried, firstName: knownAs(old), identity: old.identity, source: old.source } : tried
  })
  return { name, tools: paired }
}

/**
 * A variant's tools under the first catalog's names and in its order, so that only their wording is compared. A renamed
 * tool that takes other arguments is another tool, since the calls that the cases expect would not reach it.
 */
export function lineUpVariant(first: TriedTool[], catalog: TriedCatalog): TriedCatalog {
  const renames = renamesOf(first.map(snapshotToolOf), catalog.tools.map(snapshotToolOf))
  const placed = catalog.tools.map((tool) => {
    const old =
      first.find(({ source }) => toolKeyOf(source) === toolKeyOf(tool.source)) ??
      first.find(({ name }) => name === tool.name) ??
      first.find((other) => renames.get(other.name)?.name === tool.name && takes(other) === takes(tool))
    return old
      ? { tool: { ...tool, firstName: knownAs(old) }, place: first.indexOf(old) }
      : { tool, place: first.length }
  })
  return { ...catalog, tools: placed.toSorted((a, b) => a.place - b.place).map(({ tool }) => tool) }
}
