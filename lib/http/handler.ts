import { logFailure } from '../engine/log-failure'
import type { Answer, Received, RouteSpec } from './route-spec'
import type { RequestContext } from '../engine/engine'

export interface Incoming {
  context: RequestContext
  signal: AbortSignal
  /** For a body that is not JSON. */
  request: Request
}

/** A route that is open to anyone is in no project, so it is given no store. */
type IncomingAt<Spec extends RouteSpec> = Spec['role'] extends 'anyone' ? Omit<Incoming, 'context'> : Incoming

type Reply<Spec extends RouteSpec> = Answer<Spec> | Response

/** A function for each route of an area. It is given the request's parts, checked against the route's schemas. */
export type Handlers<Table extends Record<keyof Table, RouteSpec>> = {
  [Key in keyof Table]: (
    asked: IncomingAt<Table[Key]> & Received<Table[Key]>,
  ) => Reply<Table[Key]> | Promise<Reply<Table[Key]>>
}

/** The answer for work that goes on after the request has ended. */
export function accepted({ id, done }: { id: string; done: Promise<void> }): { id: string } {
  done.catch(logFailure)
  return { id }
}
