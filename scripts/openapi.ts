import { z } from 'zod'
import { RunSummary } from '../lib/cost/summary-schema'
import { Debug } from '../lib/loop/debug'
import { Access } from '../lib/engine/access-schema'
import * as answers from '../lib/engine/answer-schemas'
import { AREAS, ROUTES } from '../lib/http/routes'
import { Done } from '../lib/http/route-spec'
import { RunEvent } from '../lib/trace/events'
import manifest from '../package.json'
import { jsonSchemaOf } from './json-schema'
import { Estimate } from '../lib/experiments/attempt'
import { ExperimentHead } from '../lib/experiments/experiment-schema'
import { Copies, RunPage } from '../lib/trace/listing/listing-schema'

const Failure = z.object({
  error: z.string(),
  needsKey: z.literal(true).optional().describe('The model has no key.'),
  uses: z.array(z.string()).optional().describe('With 428: send these back in `access.agreed` to allow them.'),
})

const FAILURE = {
  description:
    '400 for bad input, 401 without the token, 403 for another Host or Origin or too low a role, 404 for no such thing, 409 for a state ' +
    'or version that does not allow it, 428 for a scenario that reaches outside Turnscope, 429 for a limit, and 503 without the database.',
  content: { 'application/json': { schema: { $ref: '#/$defs/Failure' } } },
}
const OTLP_FAILURE = { description: 'A google.rpc.Status, in the encoding of the request. Send again after a 503.' }
const SECURITY = { none: [], ingest: [{ accessToken: [] }, { ingestToken: [] }] }

function publishable(part) {
  if (part === Done) return z.object({})
  return part instanceof z.ZodCustom ? z.unknown() : part
}

/** A route's schemas, as one object. */
function partsOf({ params, query, body, answer }) {
  const parts = Object.entries({ params, query, body, answer }).filter(([, part]) => part instanceof z.ZodType)
  return z.object(Object.fromEntries(parts.map(([name, part]) => [name, publishable(part)])))
}

const parametersOf = (place, { properties = {}, required = [] } = {}) =>
  Object.entries(properties).map(([name, schema]) => ({ name, in: place, required: required.includes(name), schema }))

const contentOf = ({ mediaTypes }, schema) =>
  mediaTypes ? Object.fromEntries(mediaTypes.map((type) => [type, {}])) : { 'application/json': { schema } }

function operationOf(key, { summary, role, body, answer, status = 200, token, internal }, schemas) {
  const parameters = [...parametersOf('path', schemas.params), ...parametersOf('query', schemas.query)]
  return {
    operationId: key
      .toLowerCase()
      .replace(' /api', '')
      .replace(/\W+(\w)|\}$/g, (_, letter = '') => letter.toUpperCase()),
    summary,
    tags: [
      key.includes(' /v1/') ? 'imports' : (Object.keys(AREAS).find((name) => key in AREAS[name].routes) ?? 'server'),
    ],
    'x-internal': internal,
    'x-role': role,
    security: SECURITY[token],
    parameters: parameters.length > 0 ? parameters : undefined,
    requestBody: body && { required: true, content: contentOf(body, schemas.body) },
    responses: {
      [status]: {
        description: status === 202 ? 'Started. The work goes on after the request.' : 'Done.',
        content: contentOf(answer, schemas.answer),
      },
      default: key.includes(' /v1/') ? OTLP_FAILURE : { $ref: '#/components/responses/Failure' },
    },
  }
}

/** The table of routes as an OpenAPI 3.1 document. */
export function openApi() {
  const routes = Object.fromEntries(Object.entries(ROUTES).map(([key, spec]) => [key, partsOf(spec)]))
  const named = { ...answers, Access, Copies, Debug, Estimate, ExperimentHead, Failure, RunEvent, RunPage, RunSummary }
  const { properties, $defs } = jsonSchemaOf(z.object({ ...routes, Failure }), '', named)
  const paths = {}
  for (const [key, spec] of Object.entries(ROUTES)) {
    const [method, path] = key.split(' ')
    paths[path] = { ...paths[path], [method.toLowerCase()]: operationOf(key, spec, properties[key].properties) }
  }
  const bearer = (description) => ({ type: 'http', scheme: 'bearer', description })
  const document = {
    openapi: '3.1.0',
    info: {
      title: 'Turnscope',
      version: manifest.version,
      description:
        'Routes marked `x-internal` serve the pages alone, and may change in any release. ' +
        '`x-role` is the least role that may use a route on a team server.',
      license: { name: manifest.license, identifier: manifest.license },
    },
    servers: [{ url: 'http://127.0.0.1:4747' }],
    security: [{ accessToken: [] }],
    paths,
    components: {
      schemas: $defs,
      responses: { Failure: FAILURE },
      securitySchemes: {
        accessToken: bearer(
          'The `token` in the printed link, or the value of TURNSCOPE_TOKEN. On a team server, a project’s token.',
        ),
        ingestToken: bearer('Shown on the Runs page. It can only send OTLP.'),
      },
    },
  }
  return JSON.parse(JSON.stringify(document).replaceAll('#/$defs/', '#/components/schemas/'))
}
