import { hash } from 'node:crypto'
import { callsOf, type Conversation, type Entry } from './conversation'
import { contentKeyOf } from './assembler/history'

/** An id this long was made by a provider, and is in no other conversation. */
export const UNIQUE_ID_LENGTH = 16
/** With no such id, conversations that share this many messages are taken to be one. */
const OPENING = 8

export const digestOf = (text: string): string => hash('sha256', text).slice(0, 20)

/** Whether a response's id names one call in the world. Mocks and local servers give constants, counters and times. */
export function isRandomId(id = ''): boolean {
  const tail = id.replace(/^[a-z]+[-_]/, '')
  return tail.length >= UNIQUE_ID_LENGTH && /[a-z]/i.test(tail) && /[\dA-Z]/.test(tail) && new Set(tail).size >= 8
}

/** What sets a message apart from the same words in another conversation. */
function marksOf(entry: Entry): string[] {
  const ids = entry.role === 'model' ? [entry.id ?? '', ...callsOf(entry).map(({ id }) => id)] : []
  return [...ids.filter((id) => id.length >= UNIQUE_ID_LENGTH), ...(entry.at ? [String(entry.at)] : [])]
}

/**
 * The ids that a conversation has had as it grew, ending with today's. One that the source does not name is known by
 * its messages up to the first mark, so its id is settled from its first tool call or reply id on.
 */
export function idsOf({ key, salt = '', entries }: Conversation): string[] {
  if (key) return [`t_${digestOf(key)}`]
  const ids: string[] = []
  let opening = salt
  for (const entry of entries) {
    if (entry.role === 'setup') opening += entry.system ?? ''
    if (entry.role === 'setup' || entry.role === 'edit' || entry.role === 'stop') continue
    const marks = entry.copied ? [] : marksOf(entry)
    const args = entry.role === 'model' ? callsOf(entry).map(({ rawArgs }) => rawArgs) : []
    opening = digestOf(
      [opening, ...(marks.length > 0 && entry.role === 'model' ? [] : [contentKeyOf(entry), ...args]), marks[0]].join(
        '\n',
      ),
    )
    if (entry.copied || entry.role === 'system') continue
    if (ids.push(`t_${opening}`) === OPENING || marks.length > 0) break
  }
  return ids.length > 0 ? ids : [`t_${digestOf(opening)}`]
}
