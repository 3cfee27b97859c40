import { digestOf } from '../../import/identity'

// On a team server each person's imports have ids and links of their own, so they never join or replace a teammate's.
// What is nobody's, as all is on a lone server, has the plain ones, and anyone may add to it.

export const ownId = (owner: string, id: string): string => (owner ? `t_${digestOf(`${owner} ${id}`)}` : id)

export const ownLink = (owner: string, link: string): string => (owner ? `${owner} ${link}` : link)

/** The person's own, and then nobody's. */
export const idsOpenTo = (owner: string, ids: readonly string[]): string[] => [
  ...(owner ? ids.map((id) => ownId(owner, id)) : []),
  ...ids,
]

export const linksOpenTo = (owner: string, links: readonly string[]): string[] => [
  ...(owner ? links.map((link) => ownLink(owner, link)) : []),
  ...links,
]
