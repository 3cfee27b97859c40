import { create } from 'zustand'
import type { DocumentKind, PageDocument } from '@/lib/engine/documents'
import { CONFLICT, isEqual, merge } from './merge'

type Address = Pick<PageDocument, 'kind' | 'id'>

/** A change that the store does not have yet. A body of null deletes. */
export interface PendingEdit extends Address {
  body: unknown
  /** The stored body that it was made from. */
  base: unknown
  /** The body last sent. The store may have it, though no answer came. */
  sent?: unknown
  problem?: { type: 'conflict' | 'refused' | 'failed'; message: string }
}

interface Replica {
  stored: ReadonlyMap<string, PageDocument>
  edits: ReadonlyMap<string, PendingEdit>
  /** What the page shows, by kind and id: the stored bodies with the edits over them. */
  bodies: Partial<Record<DocumentKind, ReadonlyMap<string, unknown>>>
}

/** This tab's copy of the documents. */
export const useReplica = create<Replica>(() => ({ stored: new Map(), edits: new Map(), bodies: {} }))

export const documentKey = ({ kind, id }: Address): string => `${kind}/${id}`
export const storedAt = (address: Address): PageDocument | undefined =>
  useReplica.getState().stored.get(documentKey(address))
export const allEdits = (): PendingEdit[] => [...useReplica.getState().edits.values()]
export const editAt = (address: Address): PendingEdit | undefined =>
  useReplica.getState().edits.get(documentKey(address))

/** The edit on top of what is stored now. Undefined if it changes nothing there. */
function rebase(edit: PendingEdit, theirs: unknown): PendingEdit | undefined {
  const isOwn = 'sent' in edit && isEqual(edit.sent, theirs)
  // The last chosen scenario and model only set a new tab's defaults, so the latest write wins without a merge.
  const body = isOwn || edit.kind === 'choice' ? edit.body : merge(edit.base, edit.body, theirs)
  if (body === CONFLICT) return { ...edit, problem: { type: 'conflict', message: 'Another tab changed it too.' } }
  const problem = isOwn || edit.problem?.type === 'conflict' ? undefined : edit.problem
  // While a request is under way, the store may be about to hold something else.
  return isEqual(body, theirs) && (isOwn || !('sent' in edit)) ? undefined : { ...edit, body, problem, base: theirs }
}

/** Takes in documents from the store and edits from this tab, in one step. */
export function apply(change: { stored?: PageDocument[]; edits?: PendingEdit[] }): void {
  const state = useReplica.getState()
  const stored = new Map(state.stored)
  const edits = new Map(state.edits)
  const newer = (change.stored ?? []).filter((document) => document.version > (storedAt(document)?.version ?? 0))
  for (const document of newer) stored.set(documentKey(document), document)
  for (const edit of change.edits ?? []) edits.set(documentKey(edit), edit)

  const changed: Partial<Record<DocumentKind, Map<string, unknown>>> = {}
  for (const { kind, id } of [...newer, ...(change.edits ?? [])]) {
    const key = documentKey({ kind, id })
    const [before, theirs = null] = [edits.get(key), stored.get(key)?.body]
    const edit = before && rebase(before, theirs)
    if (edit) edits.set(key, edit)
    else edits.delete(key)
    const body = edit ? edit.body : theirs
    if (body === (state.bodies[kind]?.get(id) ?? null)) continue
    const bodies = (changed[kind] ??= new Map(state.bodies[kind]))
    if (body === null) bodies.delete(id)
    else bodies.set(id, body)
  }
  useReplica.setState({ stored, edits, bodies: { ...state.bodies, ...changed } })
}

/** Ends a conflict or a refusal with one body or the other. */
export function resolve({ kind, id, body }: PendingEdit, keep: 'mine' | 'stored'): void {
  const base = storedAt({ kind, id })?.body ?? null
  apply({ edits: [{ kind, id, base, body: keep === 'mine' ? body : base }] })
}
