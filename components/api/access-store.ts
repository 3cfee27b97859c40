import { create } from 'zustand'
import type { Access } from '@/lib/engine/access'

const TOKEN = 'turnscope.token'
const KEYS = 'turnscope.keys'

type Held = Pick<Access, 'keys' | 'secrets'>

interface AccessState extends Access {
  /** Undefined until the browser's storage has been read. */
  token?: string | null
  /** The server rejected the token. */
  refused: boolean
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
  useAccess.setState({ token: localStorage.getItem(TOKEN), remember: remembered !== null, ...held })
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

/** False in an exported page, which has no server to ask. */
export const useServed = (): boolean => useAccess((state) => Boolean(state.token))
