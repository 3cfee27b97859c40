import { z } from 'zod'
import { Json } from '../lib/base/content-schema'
import { ModelChoice, PricedModel } from '../lib/scenario/model-schema'
import { Scenario } from '../lib/scenario/scenario'
import { Setup } from '../lib/scenario/setup-schema'
import { Argument, Variant } from '../lib/scenario/variant'

const ModelSetting = Scenario.shape.model.unwrap()
const LONE_OR_LIST = new Set(['policy', 'tools', 'faults'].map((key) => Variant.shape[key].unwrap()))

function rewrite(jsonSchema, anyOf) {
  for (const key of Object.keys(jsonSchema)) if (key !== 'default') delete jsonSchema[key]
  jsonSchema.anyOf = anyOf
}

/** Each of `named` is written once, under `$defs`. */
export function jsonSchemaOf(schema, title, named = {}) {
  const ids = new Map(
    Object.entries({ Json, ModelChoice, PricedModel, Scenario, Setup, ...named }).map(([id, each]) => [each, id]),
  )
  const metadata = z.registry()
  for (const [each, id] of ids) metadata.add(each, { id })
  const generated = z.toJSONSchema(schema, {
    io: 'input',
    metadata,
    override({ zodSchema, jsonSchema }) {
      if (zodSchema.description) jsonSchema.description = zodSchema.description
      // zod describes only what a preprocessed value becomes.
      if (LONE_OR_LIST.has(zodSchema)) return rewrite(jsonSchema, [jsonSchema.items, { ...jsonSchema }])
      if (zodSchema === Argument)
        return rewrite(jsonSchema, [{ type: 'string' }, { type: 'integer' }, { type: 'boolean' }])
      if (zodSchema !== ModelSetting && zodSchema !== Scenario.shape.model) return
      rewrite(jsonSchema, [{ type: 'string', description: 'PROVIDER:ID' }, { $ref: '#/$defs/ModelChoice' }])
    },
  })
  return { $schema: generated.$schema, title, ...generated }
}
