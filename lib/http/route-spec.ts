import { z } from 'zod'
import type { Lane } from './worker/protocol'

/** A body that is not JSON: an upload, a download or a stream. */
export interface Media {
  mediaTypes: string[]
}

/** On a team server, `anyone` need not sign in, and a route for `nobody` is off. A role may do all that those before it may. */
const ROUTE_ROLES = ['anyone', 'learner', 'member', 'admin', 'nobody'] as const
export type RouteRole = (typeof ROUTE_ROLES)[number]

export const reaches = (role: RouteRole, least: RouteRole): boolean =>
  ROUTE_ROLES.indexOf(role) >= ROUTE_ROLES.indexOf(least)

/** What a route takes and gives. Its key in the table is `METHOD /path`, with `{name}` for each parameter. */
export interface RouteSpec {
  summary: string
  /** The least role that may use it on a team server. */
  role: RouteRole
  /** A lone user's server does not have it. */
  team?: true
  params?: z.ZodObject
  query?: z.ZodObject
  body?: z.ZodType | Media
  answer: z.ZodType | Media
  /** 202 where the work goes on after the request has ended. */
  status?: 202
  /** `ingest` also takes a token that can only add runs. A lone user's ingest token is for OTLP alone. */
  token?: 'none' | 'ingest'
  /** Its work grows with a run or an upload, so this worker thread may take it. */
  worker?: Lane
  /** It serves the pages alone, and may change in any release. */
  internal?: true
}

export const isUpload = ({ body }: RouteSpec): boolean => body !== undefined && 'mediaTypes' in body

export type RouteTable = Record<`${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`, RouteSpec>

type Part = 'params' | 'query' | 'body'

/** What a client sends. An upload is a file. */
export type Sent<Spec> = {
  [Name in keyof Spec & Part]: Spec[Name] extends z.ZodType ? z.input<Spec[Name]> : Blob
}

/** What a handler is given. It reads an upload from the request itself. */
export type Received<Spec> = {
  [Name in keyof Spec & Part]: Spec[Name] extends z.ZodType ? z.output<Spec[Name]> : undefined
}

/** A download or a stream is the response itself. */
export type Answer<Spec extends RouteSpec> = Spec['answer'] extends z.ZodType ? z.output<Spec['answer']> : Response

export const ById = z.object({ id: z.string() })
/** A count or an event's `seq`, as text in a path or a query. */
export const Index = z.coerce.number<number>().int().nonnegative()
/** The handler returns nothing, and the answer is `{}`. */
export const Done = z.void()
export const ACCEPTED = { status: 202, answer: ById } as const

/** An answer that only the pages read. The compiler holds handler and page to its type, and no schema is published. */
export const internal = <Type>() => ({ internal: true, answer: z.custom<Type>() }) as const
