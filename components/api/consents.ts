import { setAgreed, useAccess } from './access-store'
import { documentsOf, newDocumentId } from './documents'
import { useReplica } from './replica'

/** Each is one command or address that the person has agreed to, word for word. */
const consents = documentsOf<string>('consent')

function store(agreed: string[]): void {
  const held = consents.all()
  for (const [id, use] of held) if (!agreed.includes(use)) consents.set(id, undefined)
  for (const use of agreed) if (![...held.values()].includes(use)) consents.set(newDocumentId(), use)
}

/** Keeps `access.agreed` and the stored consents the same, whichever changes. Returns the function that stops it. */
export function keepConsents(): () => void {
  let copying = false
  function copy(work: () => void): void {
    if (copying) return
    copying = true
    work()
    copying = false
  }
  const load = () => copy(() => setAgreed([...new Set(consents.all().values())]))
  const stops = [
    useReplica.subscribe((now, before) => now.bodies.consent !== before.bodies.consent && load()),
    useAccess.subscribe(({ agreed }, before) => agreed !== before.agreed && copy(() => store(agreed))),
  ]
  load()
  return () => stops.forEach((stop) => stop())
}
