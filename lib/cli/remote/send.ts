import { plural } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { note, type Printed } from '../terminal/printed'
import { connect } from './connect'
import { hasServer } from './settings'
import { sendLeftovers } from './spool'

export async function send(): Promise<Printed> {
  if (!hasServer())
    throw new InputError('Set TURNSCOPE_SERVER and TURNSCOPE_TOKEN to the server that the runs are for.')
  const server = await connect()
  const { runs, experiments, failures } = await sendLeftovers(server, new AbortController().signal)
  for (const { folder, error } of failures) note(`${messageOf(error)} What it lacks is kept in ${folder}.`)
  const sent = `Sent ${plural(runs, 'run')} and ${plural(experiments, 'experiment')}.`
  return {
    json: { runs, experiments, unsent: failures.map(({ folder }) => folder) },
    text: runs + experiments + failures.length > 0 ? sent : `Nothing is waiting for ${server.address}.`,
    status: failures.length > 0 ? 1 : 0,
  }
}
