import { DataFolderError } from '../../base/input-error'
import type { Database } from '../sql/database'
import { type Databases, DEFAULT_PROJECT } from '../sql/databases'
import { channelOf } from './channel'
import { migrate, schemaDatabase, type WithConnection } from './database'
import { errorAtOpening, errorInUse } from './explain'
import { MIGRATIONS } from './migrations'
import { poolOf } from './pool'

/** The team has a pool of its own, so that a connection seldom has to change its schema. */
const CONNECTIONS = { projects: 6, team: 3 }

export const TEAM_SCHEMA = 'turnscope_team'

export const schemaOf = (project: string): string =>
  project === DEFAULT_PROJECT ? 'turnscope' : `turnscope_project_${project}`

/** Each database is a schema. `place` names them in messages. */
export function schemasOf(
  place: string,
  connections: Record<'projects' | 'team', WithConnection>,
): Pick<Databases, 'project' | 'team' | 'dropProject'> {
  const databaseOf = (withConnection: WithConnection, schema: string) =>
    schemaDatabase(withConnection, schema, (error) => errorInUse(place, error))

  async function open(
    withConnection: WithConnection,
    schema: string,
    migrations: readonly string[][],
  ): Promise<Database> {
    const database = databaseOf(withConnection, schema)
    try {
      const encoding = await database.one<{ name: string }>("SELECT current_setting('server_encoding') AS name")
      if (encoding?.name !== 'UTF8') throw new Error(`its encoding is ${encoding?.name}, and must be UTF8`)
      await migrate(database, schema, migrations)
    } catch (error) {
      throw errorAtOpening(place, error)
    }
    return database
  }

  return {
    project: (id) => open(connections.projects, schemaOf(id), MIGRATIONS),
    team: (migrations) => open(connections.team, TEAM_SCHEMA, migrations),
    dropProject: (id) =>
      databaseOf(connections.projects, schemaOf(id)).write((tx) =>
        tx.run(`DROP SCHEMA IF EXISTS "${schemaOf(id)}" CASCADE`),
      ),
  }
}

/** The address without its password. */
export function placeOf(address: string): string {
  const url = URL.parse(address)
  if (!url || !/^postgres(ql)?:$/.test(url.protocol))
    throw new DataFolderError(
      'TURNSCOPE_DATABASE_URL is not a PostgreSQL address. Write postgres://USER:PASSWORD@HOST:5432/DATABASE, with any / ? # in the password percent-encoded.',
    )
  return `${url.protocol}//${url.username && `${url.username}@`}${url.host}${url.pathname}`
}

export function postgresDatabases(address: string): Databases {
  const place = placeOf(address)
  const projects = poolOf(address, CONNECTIONS.projects)
  const team = poolOf(address, CONNECTIONS.team)
  const channel = channelOf(address)
  return {
    ...schemasOf(place, { projects: projects.withConnection, team: team.withConnection }),
    ...channel,
    close: async () => void (await Promise.all([projects, team, channel].map((part) => part.close()))),
  }
}
