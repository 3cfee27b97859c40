import { z } from 'zod'
import { AcceptableLoss, Design, Task } from '../../experiments/compare/design'
import { EXPORT_FORMATS } from '../../experiments/experiment'
import { ExperimentHead, KIND_NAMES } from '../../experiments/experiment-schema'
import { type Case, WrittenCount } from '../../experiments/selection/case'
import { Proposal } from '../../experiments/slices/proposal'
import { type Cost, Estimate, Limit } from '../../experiments/attempt'
import { Scenario } from '../../scenario/scenario'
import { RunFilter } from '../../trace/listing/run-filter-schema'
import { Access } from '../../engine/access-schema'
import { Experiment } from '../../engine/answer-schemas'
import { ACCEPTED, ById, Done, Index, internal, type RouteTable } from '../route-spec'

const ExperimentRequest = z.strictObject({
  kind: z.enum(KIND_NAMES),
  request: z.unknown().describe('For `selection`, a `scenario` and `cases`. For `compare`, an `experiment`.'),
  limit: Limit,
  access: Access,
})
const WithDesign = z.object({ experiment: Design })
const FROM_STEP = { query: z.object({ run: z.string(), seq: Index }), worker: 'reading' } as const

export const EXPERIMENT_ROUTES = {
  'POST /api/experiments': { summary: 'Starts an experiment', role: 'learner', body: ExperimentRequest, ...ACCEPTED },
  'POST /api/experiments/estimate': {
    summary: 'Estimates what an experiment would cost, and sends nothing to a model',
    role: 'learner',
    body: ExperimentRequest,
    answer: Estimate,
  },
  'GET /api/experiments': {
    summary: 'Lists the experiments, or those of one kind',
    role: 'learner',
    query: z.object({ kind: z.string().optional() }),
    answer: z.object({ experiments: z.array(ExperimentHead) }),
  },
  'GET /api/experiments/{id}': {
    summary:
      'Gives an experiment with its attempts, as `trials`. With `from`, it gives only the later ones and no `spec`',
    role: 'learner',
    params: ById,
    query: z.object({ from: Index.optional() }),
    answer: Experiment,
  },
  'POST /api/experiments/{id}/cancel': { summary: 'Stops an experiment', role: 'learner', params: ById, answer: Done },
  'POST /api/experiments/{id}/resume': {
    summary: 'Runs what is left of a stopped experiment, optionally under a new spending limit',
    role: 'learner',
    params: ById,
    body: z.strictObject({ access: Access, limit: Limit.unwrap().optional() }),
    ...ACCEPTED,
  },
  'POST /api/experiments/{id}/tasks': {
    summary: 'Adds tasks to a stopped experiment, given or from its reserve, and runs those that are new',
    role: 'learner',
    params: ById,
    body: z.strictObject({
      tasks: z.array(Task).default([]),
      fromReserve: z.int().nonnegative().default(0),
      access: Access,
      limit: Limit.unwrap().optional(),
    }),
    ...ACCEPTED,
  },
  'PUT /api/experiments/{id}/acceptable-loss': {
    summary: "Sets the loss of success, in points, that an experiment's verdict accepts",
    role: 'learner',
    params: ById,
    body: z.strictObject({ points: AcceptableLoss }),
    answer: Done,
  },
  'GET /api/experiments/{id}/export': {
    summary: "Gives an experiment's report as JSON, HTML, CSV or Markdown",
    role: 'learner',
    params: ById,
    query: z.object({ format: z.enum(EXPORT_FORMATS).default('json'), everything: z.stringbool().optional() }),
    answer: { mediaTypes: ['text/plain'] },
  },
  'DELETE /api/experiments/{id}': { summary: 'Deletes an experiment', role: 'learner', params: ById, answer: Done },
  'POST /api/experiments/{id}/rewrite': {
    summary: "Has the model reword a variant's tool descriptions, and starts a selection trial of the new wording",
    role: 'learner',
    params: ById,
    body: z.strictObject({ variant: z.int().nonnegative(), access: Access }),
    ...ACCEPTED,
    internal: true,
  },
  'POST /api/experiments/cases/read': {
    summary: 'Reads the cases of a selection trial from files',
    role: 'learner',
    body: z.strictObject({ files: z.array(z.strictObject({ name: z.string(), text: z.string() })).min(1) }),
    ...internal<{ cases: Case[] }>(),
  },
  'POST /api/experiments/cases/write': {
    summary: "Has the model write cases for a scenario's tools",
    role: 'learner',
    body: z.strictObject({ scenario: Scenario, count: WrittenCount, access: Access }),
    ...internal<{ cases: Case[]; cost: Cost }>(),
  },
  'GET /api/experiments/cases/from-run': {
    summary: 'Makes a case of one decision in a run',
    role: 'learner',
    ...FROM_STEP,
    ...internal<Case>(),
  },
  'GET /api/experiments/compare/sample': {
    summary: 'Gives the sample experiment',
    role: 'learner',
    answer: WithDesign,
  },
  'GET /api/experiments/compare/slimmer': {
    summary: 'Drafts an experiment that tries smaller forms of one observation in a run',
    role: 'learner',
    ...FROM_STEP,
    answer: WithDesign,
  },
  'POST /api/experiments/compare/slices': {
    summary: 'Proposes slices of a tool from half of the runs that match a filter, and makes tasks of the other half',
    role: 'learner',
    body: z.strictObject({ tool: z.string().min(1), filter: RunFilter.default({}) }),
    answer: Proposal,
    worker: 'reading',
  },
  'POST /api/experiments/compare/tasks': {
    summary: "Makes an experiment's tasks from stored runs",
    role: 'learner',
    body: z.strictObject({ runs: z.array(z.string()).min(1).max(200), scenario: Scenario.optional() }),
    answer: z.object({ scenario: Scenario, tasks: z.array(Task) }),
    worker: 'reading',
  },
  'POST /api/experiments/compare/read': {
    summary: 'Reads an experiment file',
    role: 'learner',
    body: z.strictObject({ name: z.string().default('The file'), text: z.string() }),
    answer: WithDesign,
  },
  'POST /api/experiments/compare/write': {
    summary: 'Writes an experiment as a file',
    role: 'learner',
    body: z.strictObject({ experiment: Design, access: Access }),
    answer: z.object({ text: z.string() }),
  },
} satisfies RouteTable
