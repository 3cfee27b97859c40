import { useApi } from '@/components/api/queries'
import { useRunState } from '@/components/state/run/run-view'
import { MarkButton } from './mark-button'

/** The mark of the run that is on screen. */
export function ShownRunMark() {
  const id = useRunState((state) => state.id)
  const { data } = useApi('GET /api/runs/{id}/listing', id === undefined ? null : { params: { id } })
  return data && <MarkButton run={data} look="plain" />
}
