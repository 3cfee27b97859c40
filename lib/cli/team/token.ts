import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { enrol } from '../../engine/team/enrol'
import { Name } from '../../engine/team/team-schemas'
import { note, type Printed } from '../terminal/printed'
import { type PlaceFlags, placeFrom, withTeam } from './flags'

interface TokenFlags extends PlaceFlags {
  name?: string
  person?: string
  ingest?: boolean
}

export async function token({ person: id, ingest, ...flags }: TokenFlags): Promise<Printed> {
  if (flags.name === undefined && !id) throw new InputError('Say whose token it is, with --name NAME or --person ID.')
  const name = flags.name === undefined ? undefined : parseWith(Name, flags.name, '--name')
  const place = placeFrom(flags)
  if (ingest && place.role !== 'member') throw new InputError('--ingest goes with --role member.')
  const { remark, ...json } = await withTeam((team) => enrol(team, { name, id, ingest, ...place }))
  if (remark) note(remark)
  return { json, text: json.token }
}
