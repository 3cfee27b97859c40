import type { Scenario } from '../scenario/scenario'
import { overrideKeys, type ToolContract, type ToolOverride } from '../scenario/tool'
import { propertiesOf } from './catalog'
import { descriptionOf } from './schema/schema-form'

type Overrides = Scenario['overrides']
type Wording = Pick<ToolContract, 'description' | 'parameters'>
type Listed = Wording & Pick<ToolContract, 'source'> & { original?: Wording }

/**
 * The overrides without any description that its tool's source now has too. Such an override changes nothing, until it
 * hides the source's next edit. Undefined if there is none.
 */
export function withoutAdoptedWording(overrides: Overrides, catalog: readonly Listed[]): Overrides | undefined {
  let hasDropped = false
  const entries = Object.entries(overrides).flatMap(([key, override]): [string, ToolOverride][] => {
    const { description, parameterDescriptions = {}, ...rest } = override
    const texts = Object.entries(parameterDescriptions)
    if (description === undefined && texts.length === 0) return [[key, override]]
    const tools = catalog.filter(({ source }) => overrideKeys(source).includes(key))
    // Dropping it must not uncover a wider override.
    const others = tools.flatMap(({ source }) => overrideKeys(source).filter((other) => other !== key))
    const isAdopted = (text: string, field: keyof ToolOverride, textOf: (tool: Wording) => string) =>
      tools.length > 0 &&
      tools.every((tool) => textOf(tool.original ?? tool).trim() === text.trim()) &&
      others.every((other) => overrides[other]?.[field] === undefined)
    const keepsOwn = description !== undefined && !isAdopted(description, 'description', (tool) => tool.description)
    const kept = texts.filter(
      ([name, text]) =>
        !isAdopted(text, 'parameterDescriptions', ({ parameters }) =>
          descriptionOf(propertiesOf(parameters)[name] ?? {}),
        ),
    )
    if (kept.length === texts.length && keepsOwn === (description !== undefined)) return [[key, override]]
    hasDropped = true
    const left = {
      ...rest,
      ...(keepsOwn && { description }),
      ...(kept.length > 0 && { parameterDescriptions: Object.fromEntries(kept) }),
    }
    return Object.keys(left).length > 0 ? [[key, left]] : []
  })
  return hasDropped ? Object.fromEntries(entries) : undefined
}
