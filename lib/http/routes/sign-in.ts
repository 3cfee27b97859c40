import { z } from 'zod'
import { Me, Name, Offer } from '../../engine/team/team-schemas'
import { Done, type RouteTable } from '../route-spec'

const OPEN = { role: 'anyone', token: 'none', team: true, internal: true } as const
const Secret = z.string().max(1000)

export const SIGN_IN_ROUTES = {
  'GET /api/me': {
    summary: 'Says whether this is a team server, who is signed in, and in which projects',
    role: 'anyone',
    answer: Me,
  },
  'POST /api/sign-in': {
    summary: 'Begins a sign-in at the provider, which ends at the page `next`',
    body: z.strictObject({ next: z.string().max(2000).default('/') }),
    answer: z.object({ url: z.string() }),
    ...OPEN,
  },
  'GET /api/sign-in/callback': {
    summary: 'Ends a sign-in at the provider, and redirects to a page',
    answer: { mediaTypes: ['text/plain'] },
    ...OPEN,
  },
  'POST /api/sign-out': { summary: 'Ends the session', answer: Done, ...OPEN },
  'POST /api/join/preview': {
    summary: 'Says what an invitation gives, and uses nothing up',
    body: z.strictObject({ secret: Secret }),
    answer: Offer,
    ...OPEN,
  },
  'POST /api/join': {
    summary: 'Accepts an invitation, as the person who is signed in or else as a new one with this name',
    body: z.strictObject({ secret: Secret, name: Name.optional() }),
    answer: Me,
    ...OPEN,
  },
} satisfies RouteTable
