import { readFileSync } from 'node:fs'
import { RunFilter } from '../../lib/trace/listing/run-filter-schema'
import { code, codes, table } from './markdown'
import { keysOf, type Shape } from './schema-tables'

interface Body {
  content?: Record<string, { schema?: Shape }>
}

interface Operation {
  summary: string
  'x-internal'?: true
  parameters?: { name: string; in: string }[]
  requestBody?: Body
  responses: Record<string, Body>
}

const MOST_FIELDS = 12
const FILTER = Object.keys(RunFilter.shape)

const api: { paths: Record<string, Record<string, Operation>>; components: { schemas: Record<string, Shape> } } =
  JSON.parse(readFileSync('public/schemas/openapi.json', 'utf8'))

/** The top-level keys of a JSON body, or else its media types. */
const fieldsOf = ({ content = {} }: Body = {}): string[] =>
  Object.entries(content).flatMap(([type, { schema = {} }]) => {
    const keys = [...keysOf(api.components.schemas[schema.$ref?.split('/').at(-1) ?? ''] ?? schema).keys()]
    return type === 'application/json' && Object.keys(content).length === 1 ? keys : type
  })

function row(route: string, { summary, parameters = [], requestBody, responses }: Operation): string[] {
  const names = parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name)
  const isFiltered = FILTER.every((name) => names.includes(name))
  const query = names.filter((name) => !isFiltered || !FILTER.includes(name)).map((name) => `?${name}`)
  const answer = fieldsOf(responses[200] ?? responses[202])
  return [
    code(route),
    summary,
    [isFiltered && '[A filter](runs.md#filters)', codes([...query, ...fieldsOf(requestBody)])]
      .filter(Boolean)
      .join(', '),
    answer.length > MOST_FIELDS ? 'See the OpenAPI file' : codes(answer),
  ]
}

/** The routes that scripts may rely on. */
export const routesTable = (): string =>
  table(
    ['Route', 'Does', 'Takes', 'Answers'],
    Object.entries(api.paths).flatMap(([path, operations]) =>
      Object.entries(operations)
        .filter(([, operation]) => !operation['x-internal'])
        .map(([method, operation]) => row(`${method.toUpperCase()} ${path}`, operation)),
    ),
  )
