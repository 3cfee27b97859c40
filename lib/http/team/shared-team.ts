import { ConflictError } from '../../base/input-error'
import { DEFAULT_PROJECT } from '../../store/storage'
import type { TeamStore } from '../../store/team/team-store'
import { closeEngine, sharedStorage } from '../shared-engine'

export const sharedTeam = async (): Promise<TeamStore> => (await sharedStorage()).team()

/** Access ends first, so that nothing new is written while the data goes. */
export async function deleteProject(id: string): Promise<void> {
  if (id === DEFAULT_PROJECT)
    throw new ConflictError('The first project holds the server’s prices, and cannot be deleted.')
  await (await sharedTeam()).projects.remove(id)
  await closeEngine(id)
  await (await sharedStorage()).dropProject(id)
}
