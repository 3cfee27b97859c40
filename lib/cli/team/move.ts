import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { databaseAddress, homePath } from '../../engine/home'
import { newId } from '../../engine/lease'
import { Name } from '../../engine/team/team-schemas'
import { moveFolder } from '../../store/move-folder'
import { placeOf } from '../../store/postgres/databases'
import type { Printed } from '../terminal/printed'

export async function move({ project }: { project?: string }): Promise<Printed> {
  const folder = homePath()
  const address = databaseAddress()
  if (!address) throw new InputError('Set TURNSCOPE_DATABASE_URL to the PostgreSQL database to move into.')
  const into = project === undefined ? undefined : { id: newId(), name: parseWith(Name, project, '--project') }
  const moved = await moveFolder(folder, address, into)
  const what = `${plural(moved.runs, 'run')} and ${plural(moved.experiments, 'experiment')}`
  return {
    json: moved,
    text: `Copied ${what}, with all else in ${folder}, to ${into ? `the project "${into.name}" in ` : ''}${placeOf(address)}.\nNothing was taken out of the folder. What is stored in it from now on stays there.`,
  }
}
