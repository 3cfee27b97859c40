import { preview } from '../../base/format'
import { type CatalogChange, catalogChangesOf, tallyChanges } from '../../tools/diff/diff-catalogs'
import { renamesOf } from '../../tools/diff/renames'
import type { Snapshot } from '../../tools/diff/snapshot'
import { snapshotOf } from '../../tools/diff/snapshot-of'
import type { Block } from '../report-text'
import { itemAt, knownAs, type Selection } from './selection'

const MOST_LISTED = 15

/** A catalog of a trial as the model was sent it. */
export function testedCatalog(spec: Selection, place: number): Snapshot {
  const { tools, instructions = spec.instructions } = itemAt(spec.catalogs, place)
  return snapshotOf(tools, instructions)
}

/** How each later catalog differs from the first. */
export function testedChangesOf(spec: Selection): { name: string; changes: CatalogChange[] }[] {
  const first = itemAt(spec.catalogs, 0)
  const before = testedCatalog(spec, 0)
  const names = new Map(first.tools.map((tool) => [knownAs(tool), tool.name]))
  return spec.catalogs.slice(1).map(({ name, tools }, index) => {
    const after = testedCatalog(spec, index + 1)
    const paired = tools.flatMap((tool, place) => {
      const old = names.get(knownAs(tool))
      return old === undefined ? [] : [[old, itemAt(after.tools, place)] as const]
    })
    const renames = new Map([...renamesOf(before.tools, after.tools), ...paired])
    return { name, changes: catalogChangesOf(before, after, renames) }
  })
}

/** A change for the terminal or Markdown, with both texts of a new wording. */
const changeText = ({ tool, message, before, after }: CatalogChange): string =>
  [
    `${tool === null ? '' : `${preview(tool)}: `}${message}`,
    before && `- ${preview(before, 1000)}`,
    after && `+ ${preview(after, 1000)}`,
  ]
    .filter(Boolean)
    .join('\n')

export const testedChangeBlocks = (spec: Selection): Block[] =>
  testedChangesOf(spec).flatMap(({ name, changes }) => [
    `From ${itemAt(spec.catalogs, 0).name} to ${name}. ${tallyChanges(changes)}${changes.length > MOST_LISTED ? `, of which the first ${MOST_LISTED} follow` : ''}.`,
    ...changes.slice(0, MOST_LISTED).map(changeText),
  ])

/** The first catalog's descriptions. With the changes from it, they are all the wording that was tested. */
export function testedWordingBlocks({ catalogs }: Selection): Block[] {
  const { name, tools } = itemAt(catalogs, 0)
  return tools.length === 0
    ? []
    : [[[`${name}: tool`, 'Description'], ...tools.map((tool) => [tool.name, tool.description])]]
}
