import { plural } from '../../base/format'
import { isJsonObject, type Json, listOf } from '../../base/content'
import { propertiesOf } from '../catalog'
import { misfit, regexOf } from './misfit'
import { listed, type LintRule, shown, type Subject } from './rule'
import { argumentAt, HOLDS_LIST, HOLDS_NAMED, HOLDS_ONE, pointedAt, typesOf } from './schema-nodes'

const TYPES: Json[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null']

const isText = (value: Json) => typeof value === 'string'
const isSchema = (value: Json) => isJsonObject(value) || typeof value === 'boolean'
const isListOf = (fits: (item: Json) => boolean) => (value: Json) =>
  Array.isArray(value) && value.length > 0 && value.every(fits)

const SHAPES: [keywords: string[], expected: string, fits: (value: Json) => boolean][] = [
  [['type'], `one of ${listed(TYPES.map(shown))}`, (value) => isListOf((type) => TYPES.includes(type))([value].flat())],
  [
    ['required'],
    'a list of names, on the object that has them',
    (value) => Array.isArray(value) && value.every(isText),
  ],
  [['enum'], 'a list with at least one value', isListOf(() => true)],
  [['description', 'title', 'format', '$ref'], 'text', isText],
  [['pattern'], 'a regular expression that JavaScript can read', (value) => isText(value) && !!regexOf(value)],
  [['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'], 'a number', Number.isFinite],
  [
    ['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
    'a whole number, 0 or more',
    (value) => Number.isInteger(value) && Number(value) >= 0,
  ],
  [['uniqueItems'], 'true or false', (value) => typeof value === 'boolean'],
  [
    HOLDS_NAMED,
    'an object with a schema for each name',
    (value) => isJsonObject(value) && Object.values(value).every(isSchema),
  ],
  [HOLDS_LIST, 'a list of schemas', isListOf(isSchema)],
  [HOLDS_ONE, 'a schema, such as {"type": "string"}', isSchema],
  // Draft 7 writes a tuple as a list.
  [['items'], 'a schema, such as {"type": "string"}', (value) => [value].flat().every(isSchema)],
]
const SHAPE_OF = new Map(
  SHAPES.flatMap(([keywords, expected, fits]) => keywords.map((key) => [key, { expected, fits }])),
)

const brokenDefaults = ({ nodes, parameters }: Subject, ofNull: boolean) => {
  const budget = { steps: 50 }
  return nodes.flatMap(({ schema, path }) => {
    const value = schema.default
    if (value === undefined || (value === null) !== ofNull) return []
    budget.steps += 10
    const broken = misfit(value, schema, parameters, budget)
    return broken ? { path, value, broken } : []
  })
}

export const SCHEMA_RULES = {
  'invalid-schema': {
    severity: 'error',
    about: 'tool',
    finds: 'A keyword with a value that JSON Schema does not allow',
    check: ({ nodes }) =>
      nodes.flatMap(({ schema, path }) =>
        Object.entries(schema).flatMap(([key, value]) => {
          const shape = SHAPE_OF.get(key)
          if (!shape || shape.fits(value)) return []
          return {
            argument: argumentAt(path),
            message: `"${key}" at ${path} is not valid JSON Schema.`,
            evidence: `"${key}": ${shown(value)}`,
            fix: `Write ${shape.expected}.`,
          }
        }),
      ),
  },
  'root-not-object': {
    severity: 'error',
    about: 'tool',
    finds: 'A schema that is not an object',
    check: ({ parameters: { type } }) =>
      type !== 'object' && {
        message: 'The schema is not of type "object", which MCP and Anthropic require.',
        evidence: type === undefined ? 'The root has no "type".' : `"type": ${shown(type)}`,
        fix: 'Write {"type": "object", "properties": {…}}, with one property for each argument.',
      },
  },
  'dangling-ref': {
    severity: 'error',
    about: 'tool',
    finds: 'A reference that points at nothing',
    check({ nodes, parameters }) {
      // An `$id` below the root moves the base of the references under it, so nothing can be proved simply.
      if (nodes.some(({ schema, path }) => path !== '#' && '$id' in schema)) return undefined
      const anchors = new Set(nodes.map(({ schema }) => schema.$anchor ?? schema.$dynamicAnchor))
      const base = typeof parameters.$id === 'string' ? parameters.$id : ''
      return nodes.flatMap(({ schema: { $ref }, path }) => {
        if (typeof $ref !== 'string') return []
        const local = ($ref.startsWith(base) ? $ref.slice(base.length) : $ref) || '#'
        if (pointedAt(parameters, local) !== undefined || anchors.has(local.slice(1))) return []
        return {
          message: `The reference at ${path} points at nothing in this schema.`,
          evidence: `"$ref": ${shown($ref)}`,
          fix: "Add its target to this tool's own $defs, or write the target in place. Nothing outside the schema is sent.",
        }
      })
    },
  },
  'bad-default': {
    severity: 'error',
    about: 'tool',
    finds: 'A default that breaks its own schema',
    check: (tool) =>
      brokenDefaults(tool, false).map(({ path, value, broken }) => ({
        argument: argumentAt(path),
        message: `The default at ${path} breaks its own schema.`,
        evidence: `${shown(value)} does not fit ${shown(broken)}`,
        fix: 'Write a default that fits, or widen the schema. A model that copies this one is refused.',
      })),
  },
  'unknown-required': {
    severity: 'error',
    about: 'tool',
    finds: 'A required name that is no property',
    check: ({ nodes }) =>
      nodes.flatMap(({ schema, path, isBranch }) => {
        const definedElsewhere = ['$ref', 'allOf', 'anyOf', 'oneOf', 'patternProperties'].some((key) => key in schema)
        if (!schema.required || isBranch || definedElsewhere || (path !== '#' && !schema.properties)) return []
        const properties = propertiesOf(schema)
        const strays = listOf(schema.required)
          .filter(isText)
          .filter((name) => !Object.hasOwn(properties, name))
        if (strays.length === 0) return []
        return {
          message: `"required"${path === '#' ? '' : ` at ${path}`} names what is no property: ${listed(strays)}.`,
          evidence: `The properties are: ${listed(Object.keys(properties)) || 'none'}`,
          fix: 'Correct the name, add the property, or take the name out of "required".',
        }
      }),
  },
  'null-default': {
    severity: 'warning',
    about: 'tool',
    finds: 'A default of null where null is not allowed',
    check(tool) {
      const paths = brokenDefaults(tool, true).map(({ path }) => path.replace('#/properties/', ''))
      return (
        paths.length > 0 && {
          message: `The default of ${plural(paths.length, 'argument')} is null, which the schema refuses if a model sends it.`,
          evidence: `"default": null on ${listed(paths)}`,
          fix: 'Remove the default, or allow null. In Python, write `str | None = None` for `str = None`.',
        }
      )
    },
  },
  'root-union': {
    severity: 'warning',
    about: 'tool',
    finds: "anyOf, oneOf or allOf at a schema's root",
    check({ parameters }) {
      const keyword = ['anyOf', 'oneOf', 'allOf'].find((key) => key in parameters)
      return (
        keyword !== undefined && {
          message: `OpenAI and Anthropic reject a whole request over ${keyword} at a schema's root. Turnscope merges the branches before sending; other clients may not.`,
          evidence: `"${keyword}": ${shown(parameters[keyword])}`,
          fix: 'List every argument under "properties" and say in words which go together, or make one tool of each branch.',
        }
      )
    },
  },
  'array-without-items': {
    severity: 'warning',
    about: 'tool',
    finds: 'An array that does not say what it holds',
    check({ nodes }) {
      const bare = nodes.filter(({ schema }) => typesOf(schema).includes('array') && !('items' in schema))
      return (
        bare.length > 0 && {
          message:
            'OpenAI rejects a whole request over an array with no "items". Turnscope adds an empty one; other clients may not.',
          evidence: listed(bare.map(({ path }) => path)),
          fix: 'Say what the array holds, as in "items": {"type": "string"}.',
        }
      )
    },
  },
} satisfies Record<string, LintRule>
