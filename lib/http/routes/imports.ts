import { z } from 'zod'
import type { Scenario } from '../../scenario/scenario'
import { ImportReport } from '../../engine/answer-schemas'
import { CodingAgent } from '../../engine/imports/files/coding-agent'
import type { FollowStatus } from '../../engine/imports/files/follow-agents'
import { ById, Done, Index, internal, type RouteTable } from '../route-spec'

export const IMPORT_ROUTES = {
  'POST /api/imports': {
    summary: 'Imports the trace file that is the body, and lists the runs that it held',
    role: 'member',
    query: z.strictObject({ name: z.string().max(1000).optional() }),
    body: { mediaTypes: ['application/octet-stream'] },
    answer: ImportReport,
    worker: 'importing',
  },
  'GET /api/imports/{id}/scenario': {
    summary: 'Gives the scenario under which an imported run can be forked at a step',
    role: 'member',
    params: ById,
    query: z.object({ step: Index }),
    ...internal<{ scenario: Scenario }>(),
    worker: 'reading',
  },
  'GET /api/following': {
    summary: 'Names the coding agents whose folders are followed, and says how far they have been read',
    role: 'nobody',
    ...internal<{ agents: CodingAgent[]; status?: FollowStatus }>(),
  },
  'PUT /api/following': {
    summary: 'Follows the usual folders of these coding agents, and no others',
    role: 'nobody',
    body: z.strictObject({ agents: z.array(CodingAgent) }),
    answer: Done,
    internal: true,
  },
  'GET /api/following/folders': {
    summary: 'Lists those of the coding agents’ usual folders that exist. It opens none',
    role: 'nobody',
    ...internal<{ agents: { agent: CodingAgent; folders: string[] }[] }>(),
  },
} satisfies RouteTable
