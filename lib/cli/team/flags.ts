import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { openHome } from '../../engine/home'
import type { Role } from '../../engine/team/caller'
import { Name } from '../../engine/team/team-schemas'
import type { TeamStore } from '../../store/team/team-store'

export interface PlaceFlags {
  role?: Role
  project?: string
}

export function placeFrom({ role, project }: PlaceFlags): Required<PlaceFlags> {
  if (!role || project === undefined)
    throw new InputError('Give --role and --project, such as --role member --project default.')
  return { role, project: parseWith(Name, project, '--project') }
}

export async function withTeam<T>(work: (team: TeamStore) => Promise<T>): Promise<T> {
  const storage = await openHome()
  try {
    await storage.project()
    return await work(await storage.team())
  } finally {
    await storage.close()
  }
}
