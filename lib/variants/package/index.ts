// What `import … from 'turnscope'` gives. types.d.ts is published beside it.
import { z } from 'zod'
import { JsonObject } from '../../base/content-schema'
import { parseJson } from '../../base/json-path'
import { parseWith } from '../../base/parse-with'
import { readVariant } from '../../scenario/variant-file'
import { applyVariant as apply } from '../apply-variant'
import { unappliedNote } from '../unapplied'
import { newWithheldStore } from '../withheld-store'
import type * as Published from './types'

const Tools = z.array(
  z.object({
    name: z.string(),
    description: z.string().default(''),
    parameters: JsonObject.default({ type: 'object', properties: {} }),
  }),
)

export const applyVariant: typeof Published.applyVariant = (given, ownTools) => {
  const variant = readVariant(typeof given === 'string' ? given : JSON.stringify(given), 'The variant')
  const own = parseWith(Tools, JSON.parse(JSON.stringify(ownTools ?? [])), 'The list of tools')
  const { tools, reader, strays, observe } = apply(variant, own, !ownTools)
  const withheld = newWithheldStore()
  const offered = (name: string) => tools.find((tool) => tool.name === name)?.own
  const isClosed = (name: string) =>
    !offered(name) && (variant.tools ? !!ownTools : own.some((tool) => tool.name === name))

  const rewords = Object.values(variant.overrides ?? {}).some(
    ({ observations: _, ...rest }) => Object.keys(rest).length > 0,
  )
  const notes = [
    unappliedNote(variant, 'function'),
    ownTools && strays.length > 0 && `The variant names ${strays.join(', ')}, and there is no such tool here.`,
    !ownTools && (variant.tools ?? rewords) && 'The variant changes the tools. Pass yours as the second argument.',
  ].filter((note) => typeof note === 'string')
  for (const note of notes) process.emitWarning(note, 'TurnscopeWarning')

  return {
    tools: [...tools.map(({ own: _, ...tool }) => tool), ...(reader ? [reader] : [])],
    system: variant.system,
    model: variant.model?.id,
    notes,
    answer(name, args) {
      if (name === reader?.name)
        return withheld.fetch(JsonObject.catch({}).parse(typeof args === 'string' ? parseJson(args) : args)).text
      if (isClosed(name))
        return JSON.stringify({ error: 'tool_not_available', message: `There is no tool named ${name}.` })
    },
    ownName: (name) => offered(name)?.name ?? name,
    observe: (name, result, isError) =>
      withheld.keep(
        observe(offered(name) ?? name, typeof result === 'string' ? result : (JSON.stringify(result) ?? ''), isError),
      ),
  }
}
