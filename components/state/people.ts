import { useMemo } from 'react'
import { useCaller } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'

export interface People {
  all: { id: string; name: string }[]
  nameOf: (owner?: string) => string
}

/** The project's people. Undefined for a lone user and for a learner, whose runs are all their own. */
export function usePeople(): People | undefined {
  const { role = 'learner' } = useCaller() ?? {}
  const isShown = role !== 'learner'
  const options = { staleTime: 5000, refetchInterval: 15_000, structuralSharing: true }
  const all = useApi('GET /api/project/people', isShown ? {} : null, options).data?.people
  return useMemo(() => {
    const names = new Map(all?.map(({ id, name }) => [id, name]))
    const nameOf = (owner = '') => (owner ? (names.get(owner) ?? (all ? '(left the project)' : '…')) : '(nobody)')
    return isShown ? { all: all ?? [], nameOf } : undefined
  }, [all, isShown])
}
