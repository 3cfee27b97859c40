import { ConflictError } from '../../../base/input-error'
import type { DocumentStore } from '../../../store/document-store'
import { DocumentKind } from '../../documents'

/** The project's note of who was given its lone user's documents. */
const HEIR = 'heir'

/**
 * What a lone user made has no owner. The first person to ask is given a copy of all that is not the `shared` kinds, except
 * consents: each person gives their own. The originals stay, for a folder that is served alone again.
 */
export async function inheritDocuments(documents: DocumentStore, owner: string, shared: string[]): Promise<void> {
  if ((await documents.ofKind(HEIR)).length > 0) return
  const kinds: string[] = DocumentKind.options.filter((kind) => kind !== 'consent' && !shared.includes(kind))
  const left = (await documents.since(0)).filter(({ kind, body }) => kinds.includes(kind) && body !== null)
  for (const document of left)
    await documents.put({ ...document, owner, version: 0 }).catch((error: unknown) => {
      // They have one of their own.
      if (!(error instanceof ConflictError)) throw error
    })
  if (left.length > 0) await documents.put({ kind: HEIR, id: '', body: owner })
}
