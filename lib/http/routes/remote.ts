import { z } from 'zod'
import { ImportReport } from '../../engine/answer-schemas'
import {
  type Connection,
  ExperimentReceipt,
  Heads,
  Ids,
  RunsReceipt,
  SentId,
  UPLOAD_TYPE,
} from '../../engine/remote/protocol'
import { RunLabels } from '../../trace/labels/labels-schema'
import { Done, Index, internal, type RouteTable } from '../route-spec'

const FOR_COMMANDS = { role: 'member', internal: true } as const
const UPLOAD = { ...FOR_COMMANDS, body: { mediaTypes: [UPLOAD_TYPE] }, worker: 'importing' as const }

/** For the commands that run on another machine and store here. */
export const REMOTE_ROUTES = {
  'GET /api/remote': {
    summary: 'Says whose token this is and for which project, and gives the prices unless they have that version',
    role: 'member',
    token: 'ingest',
    query: z.strictObject({ prices: Index.optional() }),
    ...internal<Connection>(),
  },
  'POST /api/remote/imports': {
    summary: 'Stores what was read from a trace file. `labels` is a JSON object',
    ...UPLOAD,
    query: z.strictObject({ labels: z.string().optional() }),
    answer: ImportReport,
  },
  'POST /api/remote/heads': {
    summary: 'Says which of these runs are stored',
    ...FOR_COMMANDS,
    body: z.strictObject({ ids: Ids }),
    answer: Heads,
  },
  'POST /api/remote/labels': {
    summary: 'Labels the runs of files that were imported before',
    ...FOR_COMMANDS,
    body: z.strictObject({ ids: Ids, labels: RunLabels }),
    answer: Done,
  },
  'POST /api/remote/runs': {
    summary: 'Stores the new events of runs',
    ...UPLOAD,
    token: 'ingest',
    answer: RunsReceipt,
  },
  'PUT /api/remote/experiments/{id}': {
    summary: 'Stores the new attempts of an experiment, which is never run here',
    ...FOR_COMMANDS,
    params: z.object({ id: SentId }),
    body: z.unknown(),
    answer: ExperimentReceipt,
  },
} satisfies RouteTable
