import { useState } from 'react'
import { call } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import { FormDialog } from '@/components/setup/tools/form-dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { Select } from '@/components/ui/fields/fields'
import { Notice, Pending } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { Part } from '@/components/setup/team/part'

const USUAL_DAYS = [7, 14, 30, 60, 90, 180, 365, 730]

const periodOf = (days: number | null) => (days === null ? 'until someone deletes them' : `for ${plural(days, 'day')}`)

function RetentionDialog({ kept, onClose }: { kept: number | null; onClose: () => void }) {
  const [days, setDays] = useState(kept)
  const { data, error } = useApi('GET /api/project/retention/preview', days === null ? null : { query: { days } })
  async function save(): Promise<void> {
    if (days !== null && !data) throw new Error('Wait until it says how many runs this deletes.')
    await call('PUT /api/project/retention', { body: { days } })
    await refetch('GET /api/project/retention')
  }
  const verb = data?.runs ? `Save, and delete ${plural(data.runs, 'run')}` : 'Save'
  return (
    <FormDialog title="How long runs are kept" verb={verb} onSubmit={save} onClose={onClose}>
      <Select
        label="Keep runs"
        value={String(days)}
        options={[...new Set([null, kept, ...USUAL_DAYS])]
          .toSorted((a, b) => (a ?? 0) - (b ?? 0))
          .map((each) => [String(each), periodOf(each)])}
        onChange={(text) => setDays(Number(text) || null)}
      />
      {days !== null &&
        (data ? (
          <Notice bad={data.runs > 0}>
            {data.runs > 0 ? `This deletes ${plural(data.runs, 'run')} now, for good.` : 'No run is that old yet.'}{' '}
            Others go as they reach that age.
          </Notice>
        ) : (
          <Pending error={error}>Counting the runs that are older…</Pending>
        ))}
    </FormDialog>
  )
}

export function Retention({ project }: { project: string }) {
  const { data, error } = useApi('GET /api/project/retention', {})
  if (!data) return <Pending error={error} />
  const action = (
    <DialogButton renderDialog={(close) => <RetentionDialog kept={data.days} onClose={close} />}>Change</DialogButton>
  )
  return (
    <Part
      title="How long runs are kept"
      about={`The runs of ${project} are kept ${periodOf(data.days)}.`}
      action={action}
    />
  )
}
