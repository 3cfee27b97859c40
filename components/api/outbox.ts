import { storageName } from './access-store'
import { newDocumentId } from './documents'
import { allEdits, apply, editAt, type PendingEdit } from './replica'

/** Edits that had not reached the store when their page closed wait in the browser, for the next page to take up. */
const prefix = () => storageName('outbox.')
const TAB = newDocumentId()
const own = () => prefix() + TAB

export const hasOutbox = (): boolean => own() in localStorage

/** False if the browser has no room. */
export function keepOutbox(): boolean {
  const edits = allEdits()
  try {
    if (edits.length > 0) localStorage.setItem(own(), JSON.stringify(edits))
    else localStorage.removeItem(own())
    return true
  } catch {
    return false
  }
}

export function takeOutboxes(): void {
  for (const name of Object.keys(localStorage).filter((key) => key.startsWith(prefix()) && key !== own())) {
    const edits: PendingEdit[] = JSON.parse(localStorage.getItem(name) ?? '[]')
    // A second edit of one document waits for a later page, and is merged there.
    if (edits.some((edit) => edit.kind !== 'choice' && editAt(edit))) continue
    apply({ edits: edits.map((edit) => ({ ...edit, problem: undefined })) })
    localStorage.removeItem(name)
    keepOutbox()
  }
}
