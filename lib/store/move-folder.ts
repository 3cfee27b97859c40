import { existsSync } from 'node:fs'
import { sumOf } from '../base/sum'
import { InputError } from '../base/input-error'
import { postgresDatabases, schemaOf, TEAM_SCHEMA } from './postgres/databases'
import { type Move, moveFiles } from './postgres/move'
import { databaseFile, teamFile } from './sqlite/databases'
import { DEFAULT_PROJECT, openStorage, storageOf } from './storage'

export type Moved = Record<'projects' | 'runs' | 'experiments' | 'documents' | 'people', number>

/**
 * Copies a data folder into PostgreSQL: its projects, and its team if it has one. With `into`, only its default project is
 * copied, and becomes the project of that name, which has the given id if it is new.
 */
export async function moveFolder(folder: string, address: string, into?: { id: string; name: string }): Promise<Moved> {
  if (!existsSync(databaseFile(folder)))
    throw new InputError(`There is nothing to move in ${folder}. Set TURNSCOPE_HOME to the data folder.`)
  const databases = postgresDatabases(address)
  const source = await openStorage(folder)
  const target = storageOf(databases, true)
  try {
    // Opening brings each side up to date, or refuses one that is newer. A wrong address must leave the folder as it is.
    const database = await databases.project(DEFAULT_PROJECT)
    await source.project()
    const hasTeam = !into && existsSync(teamFile(folder))
    const projects = hasTeam ? await (await source.team()).projects.list() : [{ id: DEFAULT_PROJECT, name: 'default' }]
    const renamed = into && (await (await target.team()).projects.ensure(into))
    const moves: Move[] = []
    for (const project of projects) {
      const { id, name } = renamed ?? project
      await Promise.all([source.project(project.id), target.project(id)])
      moves.push({
        file: databaseFile(folder, project.id),
        schema: schemaOf(id),
        name: `work in the project "${name}"`,
      })
    }
    if (hasTeam) {
      await target.team()
      moves.unshift({ file: teamFile(folder), schema: TEAM_SCHEMA, name: 'a team' })
    }
    const counts = await moveFiles(database, moves)
    const total = (table: string) => sumOf(counts, (tables) => tables.get(table) ?? 0)
    return {
      projects: projects.length,
      runs: total('runs'),
      experiments: total('experiments'),
      documents: total('documents'),
      people: total('people'),
    }
  } finally {
    await Promise.all([source.close(), target.close()])
  }
}
