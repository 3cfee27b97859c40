import { z } from 'zod'
import type { Scenario } from '../../scenario/scenario'
import { ImportReport } from '../../engine/answer-schemas'
import { ById, Index, internal, type RouteTable } from '../route-spec'

export const IMPORT_ROUTES = {
  'POST /api/imports': {
    summary: 'Imports the trace file that is the body, and lists the runs that it held',
    query: z.strictObject({ name: z.string().max(1000).optional() }),
    body: { mediaTypes: ['application/octet-stream'] },
    answer: ImportReport,
    worker: 'importing',
  },
  'GET /api/imports/{id}/scenario': {
    summary: 'Gives the scenario under which an imported run can be forked at a step',
    params: ById,
    query: z.object({ step: Index }),
    ...internal<{ scenario: Scenario }>(),
    worker: 'reading',
  },
} satisfies RouteTable
