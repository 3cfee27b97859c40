import { redirect } from 'next/navigation'
import { useQueryState } from 'nuqs'
import { useApi } from '@/components/api/queries'
import { experimentAddress } from '@/components/state/experiment-drafts'
import { Link } from '@/components/ui/link'
import { CasesEditor } from './cases-editor'

export function TrialsPane() {
  const { data } = useApi('GET /api/experiments', { query: { kind: 'selection' } })
  const latest = data?.experiments[0]
  // Links from version 0.1 name a stored trial here.
  const [linked] = useQueryState('trial')
  const id = linked === 'latest' ? latest?.id : linked
  if (id) redirect(experimentAddress({ id }))
  return (
    <>
      <div className="border-b p-3.5">
        <div className="flex min-h-8 items-center justify-between gap-3">
          <h2 className="text-base font-semibold">Selection trials</h2>
          {latest && (
            <Link href={experimentAddress({ id: latest.id })} className="link">
              Latest report
            </Link>
          )}
        </div>
        <p className="text-muted">
          Each attempt asks the model for one decision and checks it. No tool is ever run. Reports are kept on the
          Experiments page.
        </p>
      </div>
      <section aria-label="Selection trials" className="min-h-0 flex-1 overflow-auto">
        <CasesEditor />
      </section>
    </>
  )
}
