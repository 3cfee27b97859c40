import { z } from 'zod'
import { Role } from '../../engine/team/caller'
import {
  ClassReport,
  ListedShare,
  MOST_KEPT_DAYS,
  Named,
  Retention,
  Shared,
  ShareTarget,
} from '../../engine/team/project-schemas'
import { ById, Done, Index, internal, type RouteTable } from '../route-spec'

/** What a team server offers within one project. */
export const PROJECT_ROUTES = {
  'GET /api/project/people': {
    summary: "Names the people of this project, whose ids are runs' `owner`",
    role: 'member',
    team: true,
    answer: z.object({ people: z.array(Named.extend({ role: Role })) }),
  },
  'GET /api/project/protected': {
    summary: 'Names the things of one kind that you see and cannot delete',
    role: 'learner',
    team: true,
    query: z.object({ kind: z.enum(['experiment', 'scenario', 'lesson']).default('experiment') }),
    ...internal<{ ids: string[] }>(),
  },
  'GET /api/class': {
    summary: "Gives each learner's progress through the lessons, runs and spend",
    role: 'member',
    team: true,
    answer: ClassReport,
  },
  'GET /api/project/retention': {
    summary: 'Says for how many days after its last step this project keeps a run',
    role: 'learner',
    team: true,
    answer: Retention,
  },
  'PUT /api/project/retention': {
    summary: 'Sets for how many days this project keeps a run, and begins to delete older ones',
    role: 'admin',
    team: true,
    body: Retention,
    answer: Done,
  },
  'GET /api/project/retention/preview': {
    summary: 'Says about how many runs would be deleted now if they were kept for `days`',
    role: 'admin',
    team: true,
    query: z.object({ days: Index.min(1).max(MOST_KEPT_DAYS) }),
    answer: z.object({ runs: z.int() }),
  },
  'POST /api/shares': {
    summary: "Makes a read-only link to a run, an experiment's report or a spend report, which is shown only now",
    role: 'learner',
    team: true,
    body: ShareTarget,
    answer: z.object({ id: z.string(), link: z.string() }),
  },
  'GET /api/shares': {
    summary: "Lists your links in this project, or for an admin everyone's",
    role: 'learner',
    team: true,
    query: z.object({ target: z.string().optional() }),
    answer: z.object({ shares: z.array(ListedShare) }),
  },
  'DELETE /api/shares/{id}': { summary: 'Revokes a link', role: 'learner', team: true, params: ById, answer: Done },
  'POST /api/shared': {
    summary: 'Gives what a link shows. `secret` is the part after its #',
    role: 'anyone',
    team: true,
    body: z.strictObject({ secret: z.string() }),
    answer: Shared,
  },
} satisfies RouteTable
