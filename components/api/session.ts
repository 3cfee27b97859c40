import type { Me } from '@/lib/engine/team/team-schemas'
import { KEYS, restoreAccess, useAccess } from './access-store'
import { ApiError, call } from './call'
import { queryClient, wait } from './queries'
import { useReplica } from './replica'
import { push } from './sync'

/** In each storage, whose keys and unsent edits it holds. */
const PERSON = 'turnscope.person'
/** The tab's project, and in `localStorage` that of the tab last used, with which a new one starts. */
const PROJECT = 'turnscope.project'

/** The query that keeps the page's person current. */
export const WHO = 'who'

const isPersonal = (name: string) =>
  [KEYS, PERSON, PROJECT].includes(name) || /^turnscope\.\w+\.(outbox\.|selection)/.test(name)

function forget(storage: Storage): void {
  for (const name of Object.keys(storage).filter(isPersonal)) storage.removeItem(name)
}

/** Leaves nothing of the person in this tab, and loads the address anew. Edits are dropped first, or leaving would keep them. */
function leave(address: string): void {
  useReplica.setState({ edits: new Map() })
  useAccess.setState({ keys: {}, secrets: {} })
  forget(sessionStorage)
  if (address === location.href) location.reload()
  else location.replace(address)
}

/** Computers in a class are shared, so the browser keeps no key or unsent edit, in any tab. */
export async function signOut(next = '/'): Promise<void> {
  if (!useAccess.getState().refused) await Promise.race([push(), wait(2000)])
  await call('POST /api/sign-out', {})
  forget(localStorage)
  leave(next)
}

/** The id of the project that the address names. */
export const linkedProject = (): string | undefined => new URLSearchParams(location.search).get('project') ?? undefined

/** Asks who is signed in, and in what role in this tab's project. A remembered project that is not theirs is passed over. */
export async function askWho(): Promise<Me> {
  const named = useAccess.getState().caller?.project.id ?? linkedProject()
  const remembered = sessionStorage.getItem(PROJECT) ?? localStorage.getItem(PROJECT)
  const me = await call('GET /api/me', {}).catch((error: unknown) => {
    // Only a lone user's server refuses this. A team server on another port, or an earlier one, left the cookie.
    if (error instanceof ApiError && error.status === 401) useAccess.setState({ isTeam: false, refused: false })
    throw error
  })
  const find = (wanted: string | null) => me.projects.find(({ id }) => id === wanted)
  const place = named ? find(named) : (find(remembered) ?? me.projects[0])
  return { ...me, project: place ? { id: place.id, name: place.name } : null, role: place?.role ?? null }
}

/** Removes what the browser kept for another person, whose session ended with no sign-out. */
export function claimBrowser(person: string): void {
  for (const storage of [localStorage, sessionStorage]) {
    if ((storage.getItem(PERSON) ?? person) !== person) {
      forget(storage)
      useAccess.setState({ keys: {}, secrets: {} })
    }
    storage.setItem(PERSON, person)
  }
}

/** Makes the page that of whoever is signed in. */
export function admit(me: Me): Me {
  const { person, project, role } = me
  const before = useAccess.getState().caller
  if (person) claimBrowser(person.id)
  if (!person) useAccess.setState({ refused: before !== undefined })
  else if (before && before.person.id !== person.id) leave('/')
  else if (!project || !role) useAccess.setState({ caller: undefined })
  else {
    useAccess.setState({ caller: { person, project, role }, project: project.id, refused: false })
    restoreAccess()
    if (!before) rememberProject()
  }
  return me
}

/** After a change that may touch the person's own name, role or projects. */
export const askWhoAgain = (): Promise<void> => queryClient.invalidateQueries({ queryKey: [WHO] })

function rememberProject(): void {
  const { project } = useAccess.getState()
  if (project) for (const storage of [localStorage, sessionStorage]) storage.setItem(PROJECT, project)
}

/** Empties this tab once another has signed its person out, or someone else in. Returns the function that stops it. */
export function followOtherTabs(): () => void {
  function check(): void {
    const { caller } = useAccess.getState()
    if (caller && localStorage.getItem(PERSON) !== caller.person.id) leave('/')
  }
  const listening = new AbortController()
  // Back may bring a page out of the browser's cache, where it heard nothing.
  for (const name of ['storage', 'pageshow']) addEventListener(name, check, listening)
  for (const name of ['focus', 'pointerdown']) addEventListener(name, rememberProject, listening)
  return () => listening.abort()
}
