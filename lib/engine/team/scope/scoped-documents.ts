import { ForbiddenError } from '../../../base/input-error'
import { groupBy } from '../../../base/sum'
import type { Document, DocumentStore } from '../../../store/document-store'
import type { Caller } from '../caller'
import { inheritDocuments } from './inherit-documents'

/** The owner of what is the whole project's. */
const PROJECT = ''
/** The kinds that members write for the whole project. Any other is personal. */
const SHARED = ['scenario', 'lesson', 'cases']
/** Those of them that learners are shown. */
const PROVIDED = ['scenario', 'lesson']

const byVersion = (a: Document, b: Document) => a.version - b.version
const byId = (documents: Document[]) => new Map(documents.map((document) => [document.id, document]))

/**
 * A person's own documents, laid over the project's. A learner writes only their own, so saving over the project's
 * scenario makes a copy, and deleting the copy shows the project's again.
 */
export function scopedDocuments(documents: DocumentStore, { person, role }: Caller): DocumentStore {
  const shown = role === 'learner' ? PROVIDED : SHARED
  const isOwn = ({ owner }: Document) => owner === person.id
  const find = async (owner: string, kind: string, id: string) => byId(await documents.ofKind(kind, [owner])).get(id)

  async function visible(kind: string): Promise<Map<string, Document>> {
    const all = await documents.ofKind(kind, shown.includes(kind) ? [person.id, PROJECT] : [person.id])
    return byId([...all, ...all.filter(isOwn)])
  }

  async function changesSeen(kind: string, changes: Document[]): Promise<Document[]> {
    if (!shown.includes(kind)) return changes.filter(isOwn)
    const now = await visible(kind)
    return [...byId(changes).values()].map((change) => {
      const seen = now.get(change.id) ?? change
      // What a deletion uncovers takes the deletion's version, or a tab would think it older than what it has.
      return isOwn(seen) ? seen : { ...seen, version: Math.max(seen.version, change.version) }
    })
  }

  /** The version of the project's document that a tab means, if it names the deletion that uncovered it. */
  async function projectVersion({ kind, id, version }: Parameters<DocumentStore['put']>[0]) {
    const [own] = version ? await documents.since(version - 1, [person.id]) : []
    if (!own || own.version !== version || own.kind !== kind || own.id !== id) return version
    return Math.min(version, (await find(PROJECT, kind, id))?.version ?? 0)
  }

  return {
    ofKind: async (kind) => [...(await visible(kind)).values()].toSorted(byVersion),
    async since(version) {
      if (version === 0 && role === 'admin') await inheritDocuments(documents, person.id, SHARED)
      const kinds = groupBy(await documents.since(version, [person.id, PROJECT]), ({ kind }) => kind)
      const changes = await Promise.all([...kinds].map(([kind, some]) => changesSeen(kind, some)))
      return changes.flat().toSorted(byVersion)
    },
    async put(document) {
      const { kind, id, body, version } = document
      const own = { ...document, owner: person.id }
      if (!shown.includes(kind) || (await find(person.id, kind, id))) return documents.put(own)
      if (role !== 'learner')
        return documents.put({ ...document, owner: PROJECT, version: await projectVersion(document) })
      if (body === null && (await find(PROJECT, kind, id)))
        throw new ForbiddenError(`That ${kind} is the project's. Only a member or an admin can delete it.`)
      return documents.put({ ...own, version: version && 0 })
    },
  }
}
