import type { DocumentKind } from '@/lib/engine/documents'
import { apply, editAt, storedAt, useReplica } from './replica'

const NONE = new Map<string, never>()

/** The documents of one kind, by id. A change shows at once, and reaches the store and other tabs a moment later. */
export interface Documents<Body> {
  all: () => ReadonlyMap<string, Body>
  useAll: () => ReadonlyMap<string, Body>
  /** Undefined deletes. */
  set: (id: string, body: Body | undefined) => void
}

export function documentsOf<Body>(kind: DocumentKind): Documents<Body>
export function documentsOf(kind: DocumentKind): Documents<unknown> {
  return {
    all: () => useReplica.getState().bodies[kind] ?? NONE,
    useAll: () => useReplica(({ bodies }) => bodies[kind] ?? NONE),
    set(id, body = null) {
      const before = editAt({ kind, id }) ?? { kind, id, base: storedAt({ kind, id })?.body ?? null }
      apply({ edits: [{ ...before, body }] })
    },
  }
}

/** Unique among the ids that one person's tabs make. `crypto.randomUUID` is missing where the page is not served securely. */
export const newDocumentId = (): string => Date.now().toString(36) + Math.random().toString(36).slice(2, 6)
