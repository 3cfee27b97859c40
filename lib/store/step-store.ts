import type { Hold, HoldDetail, ProxyBreakpoints, Release, StepSession } from '../trace/hold'

/** How a proxy that holds exchanges and the app, which may be another process, reach each other. */
export interface StepStore {
  /** The store's clock, which times the sessions. */
  now: () => number
  /** Lists a session until `until`. One that is listed keeps its stored breakpoints. */
  putSession(session: Omit<StepSession, 'holds'>, until: number): Promise<void>
  /** Each with the holds that nobody has released. Those that have lapsed, as a killed proxy leaves them, are removed. */
  sessions(now: number): Promise<StepSession[]>
  /** False if there is no such session. */
  setBreakpoints(session: string, breakpoints: ProxyBreakpoints): Promise<boolean>

  /** One that is stored keeps its detail and its release. */
  putHold(session: string, hold: Hold, detail: HoldDetail): Promise<void>
  removeHold(id: string): Promise<void>
  removeHolds(session: string): Promise<void>
  detailOf(id: string): Promise<HoldDetail | undefined>
  /** Only the first release of a hold counts, and it turns the session's stepping on or off. False for any other. */
  release(id: string, release: Release): Promise<boolean>
  /** What people have decided: the session's breakpoints, and for each stored hold its release or null. */
  decisions(session: string): Promise<{ breakpoints?: ProxyBreakpoints; releases: Map<string, Release | null> }>
}
