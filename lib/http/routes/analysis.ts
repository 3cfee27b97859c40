import { z } from 'zod'
import { RunSummary } from '../../cost/summary-schema'
import { RunFilter } from '../../trace/listing/run-filter-schema'
import { PricedModel } from '../../scenario/model-schema'
import type { PolicyPreview } from '../../engine/what-if/preview-policy'
import { RawRequest, UnderPolicy, WhatIfRuns } from '../../engine/answer-schemas'
import { ById, Index, internal, type RouteTable } from '../route-spec'

const PolicyQuestion = z.strictObject({ policy: z.string(), tool: z.string().optional() })
const WhatIfOptions = PolicyQuestion.partial().extend({
  noRetries: z.boolean().optional(),
  model: PricedModel.optional(),
  cache: z.enum(['5m', '1h', 'off']).optional(),
})

const ONE_RUN = { params: ById, worker: 'reading' } as const

export const ANALYSIS_ROUTES = {
  'GET /api/runs/{id}': {
    summary: "Gives a run's summary: its answer, tool calls, tokens and cost",
    role: 'learner',
    ...ONE_RUN,
    answer: RunSummary,
  },
  'GET /api/runs/{id}/requests/{seq}': {
    summary: 'Gives the raw request of the model call that began at an event',
    role: 'learner',
    ...ONE_RUN,
    params: ById.extend({ seq: Index }),
    answer: RawRequest,
  },
  'GET /api/runs/{id}/audit': {
    summary: "Gives a run's audit trail as CSV",
    role: 'learner',
    ...ONE_RUN,
    answer: { mediaTypes: ['text/csv'] },
  },
  'GET /api/runs/{id}/export': {
    summary: 'Gives a run as a run file, as OTLP JSON or as CSV',
    role: 'learner',
    ...ONE_RUN,
    query: z.object({
      format: z.enum(['run', 'otlp', 'csv']).default('run'),
      content: z.stringbool().optional(),
      everything: z.stringbool().optional(),
      images: z
        .enum(['all', 'latest'])
        .default('all')
        .describe('Of a run file. `latest` keeps it small enough for a page.'),
    }),
    answer: { mediaTypes: ['application/json', 'text/csv'] },
  },
  'POST /api/runs/{id}/export': {
    summary: 'Sends a run to an OTLP endpoint. Each of `headers` is written "Name: value"',
    role: 'member',
    ...ONE_RUN,
    body: z.strictObject({
      endpoint: z.string(),
      headers: z.array(z.string()).optional(),
      content: z.boolean().optional(),
      everything: z.boolean().optional(),
    }),
    answer: z.object({ endpoint: z.string(), traceId: z.string(), spans: z.int() }),
  },
  'POST /api/runs/{id}/what-if': {
    summary: "Gives the size of each of a run's observations under a policy, and the used text that it would remove",
    role: 'learner',
    ...ONE_RUN,
    body: PolicyQuestion,
    answer: UnderPolicy,
  },
  'POST /api/runs/what-if': {
    summary:
      'Reprices the runs that match a filter under another policy, model or cache. Many are sampled, unless `all`',
    role: 'learner',
    body: z.strictObject({ filter: RunFilter.default({}), options: WhatIfOptions, all: z.boolean().optional() }),
    answer: WhatIfRuns,
    worker: 'reading',
  },
  'POST /api/policies/preview': {
    summary: 'Shows what a policy makes of a stored result',
    role: 'learner',
    body: PolicyQuestion.extend({ run: z.string().optional() }),
    ...internal<{ preview: PolicyPreview | null }>(),
    worker: 'reading',
  },
} satisfies RouteTable
