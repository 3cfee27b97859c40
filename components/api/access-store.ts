import { create } from 'zustand'
import type { Access } from '@/lib/engine/access'
import type { Caller, Role } from '@/lib/engine/team/caller'

const TOKEN = 'turnscope.token'
export const KEYS = 'turnscope.keys'

type Held = Pick<Access, 'keys' | 'secrets'>

interface AccessState extends Access {
  /** Undefined until the browser's storage has been read. */
  token?: string | null
  /** The server rejected the token, or the session has ended. */
  refused: boolean
  /** A team server's cookie says so at first, and then the server itself. */
  isTeam?: boolean
  /** Who is signed in to a team server, and this tab's project. */
  caller?: Caller
  /** The id of the project that this tab's requests name. */
  project?: string
  /** Keys and secrets outlive the tab. */
  remember: boolean
  /** A request that waits for the person to agree. */
  asking?: { uses: string[]; answer: (agreed: boolean) => void }
}

export const useAccess = create<AccessState>(() => ({
  refused: false,
  remember: false,
  keys: {},
  secrets: {},
  agreed: [],
}))

export function setToken(token: string): void {
  localStorage.setItem(TOKEN, token)
  useAccess.setState({ token, refused: false })
}

/** Takes the token out of the link, where it would be copied along with a run's address. */
export function restoreAccess(): void {
  const linked = new URLSearchParams(location.hash.slice(1)).get('token')
  if (linked) {
    setToken(linked)
    history.replaceState(history.state, '', location.pathname + location.search)
  }
  const remembered = localStorage.getItem(KEYS)
  const held: Partial<Held> = JSON.parse(remembered ?? sessionStorage.getItem(KEYS) ?? '{}')
  const { isTeam = document.cookie.includes('turnscope-team=1') } = useAccess.getState()
  useAccess.setState({ isTeam, token: localStorage.getItem(TOKEN), remember: remembered !== null, ...held })
}

const withoutEmpty = (values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value))

/** Adds keys or secrets. An empty value forgets one. */
export function setCredentials(change: Partial<Held> & { remember?: boolean }): void {
  const state = useAccess.getState()
  const { remember = state.remember } = change
  const held = {
    keys: withoutEmpty({ ...state.keys, ...change.keys }),
    secrets: withoutEmpty({ ...state.secrets, ...change.secrets }),
  }
  const [kept, other] = remember ? [localStorage, sessionStorage] : [sessionStorage, localStorage]
  kept.setItem(KEYS, JSON.stringify(held))
  if (change.remember !== undefined) other.removeItem(KEYS)
  useAccess.setState({ ...held, remember })
}

export const setAgreed = (agreed: string[]): void => useAccess.setState({ agreed })

/** For commands and addresses that the person typed, or was shown and allowed. */
export const agreeTo = (uses: string[]): void => setAgreed([...new Set([...useAccess.getState().agreed, ...uses])])

export function currentAccess(): Access {
  const { keys, secrets, agreed } = useAccess.getState()
  return { keys, secrets, agreed }
}

/** The headers that say who asks. A team server reads its cookie, and refuses it if it has become another person's. */
export function accessHeaders(): Record<string, string> {
  const { isTeam, token, caller, project = '' } = useAccess.getState()
  if (!isTeam) return { authorization: `Bearer ${token}` }
  return { 'turnscope-project': project, 'turnscope-person': caller?.person.id ?? '' }
}

/** The name under which the browser keeps something of this tab's project. */
export const storageName = (name: string): string =>
  ['turnscope', useAccess.getState().project, name].filter(Boolean).join('.')

/** False in an exported or shared page, which has no server to ask. */
export const useServed = (): boolean => useAccess((state) => Boolean(state.token ?? state.caller))

/** Undefined for a lone user. */
export const useCaller = (): Caller | undefined => useAccess((state) => state.caller)

/** Whether the person has at least this role. A lone user may do everything. */
export const useMay = (least: Exclude<Role, 'learner'>): boolean =>
  useAccess(({ caller }) => !caller || caller.role === 'admin' || caller.role === least)
