import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { type Databases, DEFAULT_PROJECT } from '../sql/databases'
import { openDatabase } from './database'
import { MIGRATIONS } from './migrations'

export const teamFile = (folder: string): string => join(folder, 'team.db')

const projectFolder = (folder: string, id = DEFAULT_PROJECT): string =>
  id === DEFAULT_PROJECT ? folder : join(folder, 'projects', id)

export const databaseFile = (folder: string, project?: string): string =>
  join(projectFolder(folder, project), 'turnscope.db')

export const sqliteDatabases = (folder: string): Databases => ({
  project(id) {
    mkdirSync(projectFolder(folder, id), { recursive: true, mode: 0o700 })
    return openDatabase(databaseFile(folder, id), MIGRATIONS)
  },
  team: (migrations) => openDatabase(teamFile(folder), migrations),
  dropProject: async (id) => rmSync(projectFolder(folder, id), { recursive: true, force: true }),
  notify() {},
  listen: () => () => {},
  close: async () => {},
})
