import { InputError } from '../../base/input-error'
import { type NumberRule, readNumber, ruleWords } from '../../base/read-number'
import { newId } from '../../engine/lease'
import { describePerson, namesakes } from '../../engine/team/enrol'
import { invite as makeLink, WAY_BACK_IN } from '../../engine/team/invitations'
import { publicUrl } from '../../engine/team/settings'
import { type Link, LinkTerms, MAX_DAYS, MAX_USES, tidyName } from '../../engine/team/team-schemas'
import type { TeamStore } from '../../store/team/team-store'
import { DEFAULT_PORT } from '../server/app-link'
import { note, type Printed } from '../terminal/printed'
import { type PlaceFlags, placeFrom, withTeam } from './flags'

interface InviteFlags extends PlaceFlags {
  uses?: string
  days?: string
  person?: string
}

function countOf(flag: string, text: string | undefined, max: number): number | undefined {
  if (text === undefined) return undefined
  const rule: NumberRule = { min: 1, max, whole: true }
  const { value } = readNumber(text, rule)
  if (value === undefined) throw new InputError(`${flag} takes ${ruleWords(rule)}, not "${text}".`)
  return value
}

async function originOf(team: TeamStore): Promise<string> {
  const known = publicUrl() ?? (await team.server.read()).address
  if (!known) note('No team server has started on this database yet, so the link has the default address.')
  return known ?? `http://127.0.0.1:${DEFAULT_PORT}`
}

async function wayBackIn(team: TeamStore, given: string): Promise<Link> {
  const people = await team.people.list()
  const byId = people.filter(({ id }) => id === given)
  const found = byId.length > 0 ? byId : namesakes(people, tidyName(given))
  const [person, another] = found
  if (!person) throw new InputError(`Nobody has the name or id "${given}".`)
  if (another)
    throw new InputError(
      `Several people are called "${given}". Give one's id:\n${found.map(describePerson).join('\n')}`,
    )
  note(`The link signs in as ${describePerson(person)}.`)
  return makeLink(team, await originOf(team), { person: person.id }, WAY_BACK_IN)
}

function toProject(flags: InviteFlags): (team: TeamStore) => Promise<Link> {
  const { role, project: name } = placeFrom(flags)
  const terms = LinkTerms.parse({
    uses: countOf('--uses', flags.uses, MAX_USES),
    days: countOf('--days', flags.days, MAX_DAYS),
  })
  return async (team) => {
    const origin = await originOf(team)
    const { id: project } = await team.projects.ensure({ id: newId(), name })
    return makeLink(team, origin, { project, role }, terms)
  }
}

export async function invite({ person, ...flags }: InviteFlags): Promise<Printed> {
  const json = await withTeam(person === undefined ? toProject(flags) : (team) => wayBackIn(team, person))
  return { json, text: json.link }
}
