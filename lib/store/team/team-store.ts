import type { Database } from '../sql/database'
import { CREDENTIAL_TABLES, credentialsOf } from './credentials'
import { enrol, type Enrolment } from './enrol'
import { GRANT_TABLES, grantStore } from './grants'
import { INVITATION_TABLES, invitationsOf } from './invitations'
import { PEOPLE_TABLES, peopleOf } from './people'
import { PROJECT_TABLES, projectsOf } from './projects'
import { SERVER_STATE_TABLES, serverStateOf } from './server-state'
import { SHARE_TABLES, sharesOf } from './shares'
import { LENT_SPEND_TABLES, spendStore } from './spend'

/** One entry per version of the team's database. A released entry is never edited. */
export const TEAM_MIGRATIONS: string[][] = [
  [
    ...SERVER_STATE_TABLES,
    ...PEOPLE_TABLES,
    ...PROJECT_TABLES,
    ...CREDENTIAL_TABLES,
    ...INVITATION_TABLES,
    ...GRANT_TABLES,
    ...LENT_SPEND_TABLES,
    ...SHARE_TABLES,
  ],
]

/** What a team server keeps beside its projects: who may enter each, and what they may make the server do. */
export const teamStore = (database: Database) => ({
  server: serverStateOf(database),
  people: peopleOf(database),
  projects: projectsOf(database),
  credentials: credentialsOf(database),
  invitations: invitationsOf(database),
  grants: grantStore(database),
  spend: spendStore(database),
  shares: sharesOf(database),
  enrol: (enrolment: Enrolment) => enrol(database, enrolment),
})

export type TeamStore = ReturnType<typeof teamStore>
