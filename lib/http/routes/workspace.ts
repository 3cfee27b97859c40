import { z } from 'zod'
import { Scenario } from '../../scenario/scenario'
import { Access } from '../../engine/access-schema'
import { PageDocument } from '../../engine/documents'
import type { Course } from '../../engine/setup/lessons'
import { ById, Done, Index, internal, type RouteTable } from '../route-spec'
import { ScenarioEntry } from '../../engine/setup/scenarios'

const Version = z.int().nonnegative()
const Written = z.object({ version: Version })

export const WORKSPACE_ROUTES = {
  'GET /api/scenarios': {
    summary: 'Lists the built-in and saved scenarios',
    role: 'learner',
    answer: z.object({ scenarios: z.array(ScenarioEntry) }),
  },
  'PUT /api/scenarios/{id}': {
    summary: 'Saves a scenario. With a `version`, it answers 409 if the saved one has another',
    role: 'learner',
    params: ById,
    body: z.strictObject({ scenario: Scenario, version: Version.optional(), access: Access }),
    answer: Written,
  },
  'DELETE /api/scenarios/{id}': { summary: 'Deletes a saved scenario', role: 'learner', params: ById, answer: Done },
  'GET /api/documents': {
    summary: 'Lists the drafts, cases and other documents that were written or deleted after a version',
    role: 'learner',
    query: z.object({ since: Index.default(0) }),
    answer: z.object({ documents: z.array(PageDocument) }),
    internal: true,
  },
  'PUT /api/documents/{kind}/{id}': {
    summary: 'Writes a document, or deletes it with a body of null. It answers 409 if the stored version is another',
    role: 'learner',
    params: PageDocument.pick({ kind: true, id: true }),
    body: z.strictObject({ body: z.unknown(), version: Version, access: Access }),
    answer: Written,
    internal: true,
  },
  'GET /api/keys': {
    summary: "Names the provider keys in the server's environment, without their values",
    role: 'learner',
    ...internal<{ variables: string[] }>(),
  },
  'GET /api/ingest': { summary: 'Gives the token for sending OTLP', role: 'nobody', ...internal<{ token: string }>() },
  'GET /api/lessons': { summary: 'Gives the built-in course', role: 'learner', ...internal<Course>() },
} satisfies RouteTable
