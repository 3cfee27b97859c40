import { z } from 'zod'
import type { ResultLint } from '../../tools/lint/results/lint-results'
import { RunEvent } from '../../trace/events'
import { RunFilter, RunSort, SearchText } from '../../trace/listing/run-filter-schema'
import { RunSelection } from '../../engine/runs/runs'
import { Found, type Hit, Overview } from '../../engine/answer-schemas'
import { Copies, RunListing, RunPage } from '../../trace/listing/listing-schema'
import { ById, Done, Index, internal, type RouteTable } from '../route-spec'
import { RunsComparison } from '../../engine/runs/spend/comparison-schema'
import { Advice } from '../../trace/listing/advice-schema'
import { Spend } from '../../trace/listing/spend-schema'
import { Mark } from '../../trace/labels/labels-schema'

export const RUN_ROUTES = {
  'GET /api/runs': {
    summary:
      'Lists the runs that match a filter, newest first. Pass `next` as `before` for the next page, or give a `sort` and an `offset`',
    role: 'learner',
    query: RunFilter.extend({
      limit: Index.min(1).max(1000).optional(),
      before: z.string().optional(),
      sort: RunSort.optional(),
      offset: Index.optional(),
    }),
    answer: RunPage,
  },
  'GET /api/runs/overview': {
    summary: 'Adds up the cost, the tools and the stop reasons of the runs that match a filter',
    role: 'learner',
    query: RunFilter.extend({ zone: z.coerce.number<number>().int().min(-1440).max(1440).optional() }),
    answer: Overview,
  },
  'GET /api/runs/spend': {
    summary: "Splits what the matching runs paid over time, and `by` model, tool or a label's key",
    role: 'learner',
    query: RunFilter.extend({ by: z.string().min(1).max(64).optional(), timeZone: z.string().max(64).optional() }),
    answer: Spend,
  },
  'GET /api/runs/advice': {
    summary: 'Lists what to change in the matching runs, the largest saving first',
    role: 'learner',
    query: RunFilter,
    answer: Advice,
  },
  'POST /api/runs/lint': {
    summary: 'Lints what tools returned in stored runs',
    role: 'learner',
    body: z.strictObject({ tools: z.array(z.string()).optional(), runs: z.array(z.string()).optional() }),
    ...internal<ResultLint & { runs: number }>(),
  },
  'POST /api/runs/compare': {
    summary: 'Compares the runs of two filters by cost, tokens, tool errors and stop reasons, with 95% intervals',
    role: 'learner',
    body: z.strictObject({ before: RunFilter, after: RunFilter }),
    answer: RunsComparison,
  },
  'POST /api/runs/mark': {
    summary: 'Marks runs good or bad, or with null removes their mark',
    role: 'learner',
    body: z.strictObject({ runs: RunSelection, mark: Mark.nullable() }),
    answer: Done,
  },
  'POST /api/runs/ids': {
    summary: 'Lists the ids of some runs',
    role: 'learner',
    body: RunSelection,
    ...internal<{ ids: string[] }>(),
  },
  'GET /api/runs/version': {
    summary: 'Gives a number that grows whenever the list of runs changes',
    role: 'learner',
    ...internal<{ version: number }>(),
  },
  'POST /api/runs/hits': {
    summary: 'Finds the best match for a search in each of some runs',
    role: 'learner',
    body: z.strictObject({ ids: z.array(z.string()).max(1000), q: SearchText }),
    ...internal<{ hits: (Hit & { id: string })[] }>(),
    worker: 'reading',
  },
  'POST /api/runs/copies': {
    summary: 'Lists the forks and experiments that would keep part of some runs if those were deleted',
    role: 'learner',
    body: RunSelection,
    answer: Copies,
  },
  'DELETE /api/runs': {
    summary: 'Deletes runs, by their ids or by a filter',
    role: 'learner',
    body: RunSelection,
    answer: z.object({ deleted: z.int(), copies: Copies }),
  },
  'DELETE /api/runs/{id}': { summary: 'Deletes a run', role: 'learner', params: ById, answer: Done },
  'GET /api/runs/{id}/listing': {
    summary: "Gives a run's row of the list, with its labels and its mark",
    role: 'learner',
    params: ById,
    answer: RunListing,
  },
  'GET /api/runs/{id}/events': {
    summary: "Streams a run's events as JSON Lines until its turn stops or pauses. Long text is clipped",
    role: 'learner',
    params: ById,
    query: z.object({ from: Index.default(0) }),
    answer: { mediaTypes: ['application/x-ndjson'] },
  },
  'GET /api/runs/{id}/events/{seq}': {
    summary: 'Gives one event of a run, with no text clipped',
    role: 'learner',
    params: ById.extend({ seq: Index }),
    answer: RunEvent,
  },
  'GET /api/runs/{id}/search': {
    summary: 'Finds the steps of a run that hold the words of `q`',
    role: 'learner',
    params: ById,
    query: z.object({ q: SearchText }),
    answer: Found,
    worker: 'reading',
  },
} satisfies RouteTable
