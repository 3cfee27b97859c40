import type { z } from 'zod'

/** A body that is not JSON: an upload, a download or a stream. */
export interface Media {
  mediaType: string
}

/** What a route takes and gives. Its key in the table is `METHOD /path`, with `{name}` for each parameter. */
export interface RouteSpec {
  summary: string
  params?: z.ZodObject
  query?: z.ZodObject
  body?: z.ZodType | Media
  answer: z.ZodType | Media
}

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
