'use client'
import { useMemo } from 'react'
import { useApi } from '@/components/api/queries'
import type { RunFile } from '@/components/run/workbench/recorded-run'
import { Empty } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { PlainPage } from '@/components/ui/plain-page'
import { useFragment } from '@/components/ui/use-fragment'

const RecordedRun = onDemand(async () => (await import('@/components/run/workbench/recorded-run')).RecordedRun)

/** What a share link opens. It asks the server once, and shows the same to someone who is signed in. */
export function SharedPage() {
  const secret = useFragment()
  const { data, error } = useApi('POST /api/shared', secret === undefined ? null : { body: { secret } })
  const file = useMemo((): RunFile | undefined => (data?.kind === 'run' ? JSON.parse(data.file) : undefined), [data])
  if (file) return <RecordedRun key={secret} file={file} />
  return (
    <PlainPage aside={data && 'A shared report'}>
      {data && data.kind !== 'run' ? (
        <iframe title={data.title} sandbox="" srcDoc={data.html} className="size-full" />
      ) : error ? (
        <Empty title="This link cannot be opened">
          <p>{error}</p>
        </Empty>
      ) : (
        <p className="p-6 text-center text-muted">Opening what was shared…</p>
      )}
    </PlainPage>
  )
}
