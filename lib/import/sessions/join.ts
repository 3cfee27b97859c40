import { compareText } from '../../base/compare-text'
import { groupBy } from '../../base/sum'
import type { SessionFile } from '../../trace/files/session-file'
import type { ImportedRun } from '../build/build-run'
import { digestOf } from '../identity'
import { sessionNotesOf } from './notes'
import { type SessionPart, fileSupersedes } from './part'
import { replyMarksOf, withoutCopiedHistory } from './copied-history'
import { mergeParts } from './merge-parts'

/** The links by which a stored run is found: it `holds` each of its files, and `awaits` its parent's. */
export const holds = (id: string): string => `holds ${id}`
export const awaits = (id: string): string => `awaits ${id}`

/** The most complete version of each file, sorted by id. In a tie, the later one wins. */
function bestOf(parts: SessionPart[]): Map<string, SessionPart> {
  const best = new Map<string, SessionPart>()
  for (const part of parts.toSorted((a, b) => compareText(a.file.id, b.file.id))) {
    const other = best.get(part.file.id)?.file
    const { file, events } = !other || fileSupersedes(part.file, other) ? part : (best.get(part.file.id) ?? part)
    // Keeps what a sub-agent's metadata file said, which its log does not repeat.
    const spawns = [...new Map([...(other?.spawns ?? []), ...part.file.spawns])].toSorted(([a], [b]) =>
      compareText(a, b),
    )
    best.set(file.id, { file: { ...file, spawns }, events, formerIds: part.formerIds })
  }
  return best
}

const revisionOf = (files: SessionFile[]) =>
  digestOf(
    JSON.stringify(
      files.map(({ id, revision, spawns, total, compactions }) => [id, revision, spawns, total, compactions]),
    ),
  )

function join(lead: SessionPart, sides: SessionPart[]): ImportedRun {
  const known = sides.length > 0 ? replyMarksOf(lead) : new Set<string>()
  const { events, files } =
    sides.length > 0
      ? mergeParts([lead, ...sides.map((side) => withoutCopiedHistory(side, known))])
      : { events: [...lead.events], files: [lead.file] }
  const [first] = events
  if (first?.type === 'run-started' && first.imported)
    events[0] = { ...first, imported: { ...first.imported, notes: sessionNotesOf(files, events), files } }
  const { run: id, parent } = lead.file
  return {
    id,
    revision: revisionOf(files),
    formerIds: [
      ...sides.flatMap(({ file }) => (file.copy || file.run === id ? [] : file.run)),
      ...[lead, ...sides].flatMap(({ formerIds = [] }) => formerIds.filter((former) => former !== id)),
    ],
    isNamed: true,
    links: [...files.map((file) => holds(file.id)), ...(parent === undefined ? [] : [awaits(parent)])],
    events,
  }
}

/** One run for each session among the parts, with its sub-agents. One whose parent is not there leads a run of its own. */
export function* joinSessions(parts: SessionPart[]): Generator<ImportedRun> {
  const best = bestOf(parts)
  function leadOf(part: SessionPart): SessionPart {
    const above = new Set([part])
    for (const { file } of above) {
      const parent = best.get(file.parent ?? '')
      if (!parent) return best.get(file.id) ?? part
      above.add(parent)
    }
    return part
  }
  const families = groupBy(best.values(), leadOf)
  for (const id of new Set(parts.map(({ file }) => file.id))) {
    const lead = best.get(id)
    const family = lead && families.get(lead)
    if (family)
      yield join(
        lead,
        family.filter((part) => part !== lead),
      )
  }
}
