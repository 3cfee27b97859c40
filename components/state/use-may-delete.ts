import { useCaller } from '@/components/api/access-store'
import type { Input } from '@/components/api/call'
import { useApi } from '@/components/api/queries'

type Kind = Input<'GET /api/project/protected'>['query']['kind']

/** Says by its id whether a thing is the person's to delete. It is asked again when `changesWith` changes. */
export function useMayDelete(kind: Kind, changesWith?: unknown): (id: string) => boolean {
  const caller = useCaller()
  const { data } = useApi('GET /api/project/protected', caller ? { query: { kind } } : null, {
    dependsOn: [changesWith],
  })
  return (id) => !caller || data?.ids.includes(id) === false
}
