import { newDocumentId } from './documents'
import { allEdits, apply, editAt, type PendingEdit } from './replica'

/** Edits that had not reached the store when their page closed wait in the browser, for the next page to take up. */
const PREFIX = 'turnscope.outbox.'
const OWN = PREFIX + newDocumentId()

export const hasOutbox = (): boolean => OWN in localStorage

/** False if the browser has no room. */
export function keepOutbox(): boolean {
  const edits = allEdits()
  try {
    if (edits.length > 0) localStorage.setItem(OWN, JSON.stringify(edits))
    else localStorage.removeItem(OWN)
    return true
  } catch {
    return false
  }
}

export function takeOutboxes(): void {
  for (const name of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && key !== OWN)) {
    const edits: PendingEdit[] = JSON.parse(localStorage.getItem(name) ?? '[]')
    // A second edit of one document waits for a later page, and is merged there.
    if (edits.some((edit) => edit.kind !== 'choice' && editAt(edit))) continue
    apply({ edits: edits.map((edit) => ({ ...edit, problem: undefined })) })
    localStorage.removeItem(name)
    keepOutbox()
  }
}
