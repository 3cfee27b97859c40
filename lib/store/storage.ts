import { InputError } from '../base/input-error'
import type { Database } from './sql/database'
import { type Databases, DEFAULT_PROJECT } from './sql/databases'
import { sqlStore } from './sql/sql-store'
import { sqliteDatabases } from './sqlite/databases'
import type { Store } from './store'
import type { TeamStore } from './team/team-store'

export { DEFAULT_PROJECT }

/** All that a data folder or a PostgreSQL address holds. Each part is opened when first asked for, and closed with the rest. */
export interface Storage extends Pick<Databases, 'notify' | 'listen' | 'close'> {
  /** Whether other processes may be serving the same data. */
  isShared: boolean
  project(id?: string): Promise<Store>
  team(): Promise<TeamStore>
  /** Removes all that a project holds. */
  dropProject(id: string): Promise<void>
}

/** An id names a folder or a schema. */
function checked(id: string): string {
  if (!/^[a-z\d_-]{1,40}$/.test(id)) throw new InputError('A project’s id has up to 40 small letters, digits, _ and -.')
  return id
}

export function storageOf(databases: Databases, isShared: boolean): Storage {
  type Opened<Part> = Promise<{ database: Database; part: Part }>
  const projects = new Map<string, Opened<Store>>()
  const teams = new Map<string, Opened<TeamStore>>()

  /** One that failed to open is tried again when next asked for. */
  function once<Part>(opened: Map<string, Opened<Part>>, key: string, open: () => Opened<Part>): Opened<Part> {
    let part = opened.get(key)
    if (!part) {
      opened.set(key, (part = open()))
      part.catch(() => opened.delete(key))
    }
    return part
  }
  const project = (id: string): Opened<Store> =>
    once(projects, id, async () => {
      const shared = id === DEFAULT_PROJECT ? undefined : await project(DEFAULT_PROJECT)
      const database = await databases.project(checked(id))
      return { database, part: sqlStore(database, shared?.database) }
    })
  async function openTeam(): Opened<TeamStore> {
    const { TEAM_MIGRATIONS, teamStore } = await import('./team/team-store')
    const database = await databases.team(TEAM_MIGRATIONS)
    return { database, part: teamStore(database) }
  }
  const close = (opened: Opened<unknown> | undefined) =>
    opened?.then(
      ({ database }) => database.close(),
      () => {},
    )

  return {
    ...databases,
    isShared,
    project: async (id = DEFAULT_PROJECT) => (await project(id)).part,
    team: async () => (await once(teams, 'team', openTeam)).part,
    async dropProject(id) {
      if (id === DEFAULT_PROJECT)
        throw new InputError('The default project holds the server’s prices, and cannot be removed.')
      const opened = projects.get(id)
      projects.delete(id)
      await close(opened)
      await databases.dropProject(checked(id))
    },
    async close() {
      for (const opened of [...projects.values(), ...teams.values()]) await close(opened)
      await databases.close()
    },
  }
}

export const openStorage = async (folder: string): Promise<Storage> => storageOf(sqliteDatabases(folder), false)

export const connectStorage = async (address: string): Promise<Storage> =>
  storageOf((await import('./postgres/databases')).postgresDatabases(address), true)
