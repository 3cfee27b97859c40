import { z } from 'zod'
import { DaySpend, GrantsEdit, Offer, SavedGrants } from '../../engine/grants/grants-schema'
import type { RouteTable } from '../route-spec'

export const GRANT_ROUTES = {
  'GET /api/grants': {
    summary: 'Gives the models, MCP servers and addresses that are listed for the project',
    role: 'admin',
    team: true,
    answer: SavedGrants,
  },
  'PUT /api/grants': {
    summary: "Replaces the project's grants. It answers 409 if the stored `version` is another",
    role: 'admin',
    team: true,
    body: GrantsEdit,
    answer: SavedGrants,
  },
  'GET /api/grants/spend': {
    summary: 'Gives what each person spent on lent keys, by day in UTC',
    role: 'member',
    team: true,
    query: z.object({ days: z.coerce.number<number>().int().min(1).max(3660).default(30) }),
    answer: z.object({ spend: z.array(DaySpend) }),
  },
  'GET /api/offer': {
    summary: "Gives what you may use in the project, and what is left of today's budget",
    role: 'learner',
    team: true,
    answer: Offer,
  },
} satisfies RouteTable
