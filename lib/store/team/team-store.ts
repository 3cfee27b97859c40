import type { Database } from '../sql/database'

/** One entry per version of the team's database. A released entry is never edited. */
export const TEAM_MIGRATIONS: string[][] = [[]]

/** What a team server keeps beside its projects: who may enter each, and what they may make the server do. */
export const teamStore = (database: Database) => ({ database })

export type TeamStore = ReturnType<typeof teamStore>
