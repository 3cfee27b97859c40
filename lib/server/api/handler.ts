import { parseWith } from '../../text/parse-with'
import { type Asked, route } from '../route'
import type { Answer, Received, RouteSpec } from './route-spec'
import { type RouteKey, type Routes, ROUTES } from './routes'

type Context = Pick<Asked<object>, 'engine' | 'request' | 'signal'>

function receive<Spec extends RouteSpec>(spec: Spec, asked: Asked<object>): Promise<Received<Spec>>
async function receive(spec: RouteSpec, { params, query, body }: Asked<object>): Promise<object> {
  return {
    params: spec.params && parseWith(spec.params, params, 'The path'),
    query: spec.query && query(spec.query),
    body: spec.body && !('mediaType' in spec.body) ? await body(spec.body) : undefined,
  }
}

/** The handler of one route in the table. It is given the request's parts, checked against the route's schemas. */
export const handler = <Key extends RouteKey>(
  key: Key,
  handle: (asked: Context & Received<Routes[Key]>) => Promise<Answer<Routes[Key]>>,
) =>
  route(async (asked) => {
    const { engine, request, signal } = asked
    return handle({ engine, request, signal, ...(await receive(ROUTES[key], asked)) })
  })
