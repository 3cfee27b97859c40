import { z } from 'zod'
import { Scenario } from '../../trace/setup/scenario'
import { Access } from '../access'
import { PageDocument } from '../documents'
import { ScenarioEntry } from '../scenarios'
import type { RouteSpec } from './route-spec'

const ById = z.object({ id: z.string() })
const Version = z.int().nonnegative()
const Written = z.object({ version: Version })

/** The HTTP API. Handlers and the client take their types from it, and the pages import nothing else of it. */
export const ROUTES = {
  'GET /api/scenarios': {
    summary: 'Lists the built-in and saved scenarios',
    answer: z.object({ scenarios: z.array(ScenarioEntry) }),
  },
  'PUT /api/scenarios/{id}': {
    summary: 'Saves a scenario. With a version, it answers 409 if the saved one has another',
    params: ById,
    body: z.strictObject({ scenario: Scenario, version: Version.optional(), access: Access }),
    answer: Written,
  },
  'DELETE /api/scenarios/{id}': {
    summary: 'Deletes a saved scenario',
    params: ById,
    answer: z.object({}),
  },
  'GET /api/documents': {
    summary: 'Lists the drafts, cases and other documents that were written or deleted after a version',
    query: z.object({ since: z.coerce.number<number>().int().nonnegative().default(0) }),
    answer: z.object({ documents: z.array(PageDocument) }),
  },
  'PUT /api/documents/{kind}/{id}': {
    summary: 'Writes a document, or deletes it with a body of null. It answers 409 if the stored version is another',
    params: PageDocument.pick({ kind: true, id: true }),
    body: z.strictObject({ body: z.unknown(), version: Version, access: Access }),
    answer: Written,
  },
} satisfies Record<`${'GET' | 'POST' | 'PUT' | 'DELETE'} /${string}`, RouteSpec>

export type Routes = typeof ROUTES
export type RouteKey = keyof Routes
