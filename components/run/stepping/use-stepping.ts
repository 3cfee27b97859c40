import { create } from 'zustand'
import { useMay } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import type { Hold, HoldDetail, Release, StepSession } from '@/lib/trace/hold'

/** Where the playground steps through an agent. */
export const steppingAddress = (session: string): string => `/?agent=${encodeURIComponent(session)}`

export function useSessions(everyMs: number): { sessions?: StepSession[]; error?: string } {
  const { data, error } = useApi('GET /api/stepping', useMay('admin') ? {} : null, { refetchInterval: everyMs })
  return { sessions: data?.sessions, error }
}

export const useHoldDetail = (hold: Hold | undefined) =>
  useApi('GET /api/holds/{id}', hold ? { params: { id: hold.id } } : null, { staleTime: Infinity })

/** The hold that the person has picked among several. */
export const usePicked = create<{ hold?: string }>(() => ({}))

export function useShownHold(session: StepSession | undefined): Hold | undefined {
  const picked = usePicked((state) => state.hold)
  return session?.holds.find(({ id }) => id === picked) ?? session?.holds[0]
}

/** What has been typed over an observation, under its hold and place. It may hold a secret, so it stays in memory. */
export const useTyped = create<Record<string, string | undefined>>(() => ({}))
export const typedKey = (hold: Hold, index: number): string => `${hold.id} ${index}`

export const editsOf = (hold: Hold, { items }: HoldDetail): Release['edits'] =>
  items.flatMap(({ index, text: sent }) => {
    const text = index === undefined ? undefined : useTyped.getState()[typedKey(hold, index)]
    return index === undefined || text === undefined || text === sent ? [] : { index, text }
  })
