import { Download } from 'lucide-react'
import { useServed } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import { useRunState } from '@/components/state/run/run-view'
import { IconButton } from '@/components/ui/button'
import { JsonView } from '@/components/ui/content/json-view'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import type { Decision } from '@/lib/trace/run'

const saveButton = (name: string, value: unknown) => (
  <IconButton
    icon={Download}
    label={`Download the ${name}`}
    onClick={() => download(`${name}.json`, JSON.stringify(value, null, 2))}
  />
)

export function RawTab({ decision: { started, ended } }: { decision: Decision }) {
  const id = useRunState((state) => state.id)
  const served = useServed()
  const input = served && id ? { params: { id, seq: started.seq } } : null
  const { data, error } = useApi('GET /api/runs/{id}/requests/{seq}', input)
  const response = ended && { ...ended.raw, parts: ended.parts }
  return (
    <div className="space-y-4 p-3.5">
      <Section title="Response" aside={response && saveButton('response', response)}>
        <p className="text-xs text-muted">
          {response ? 'As received, with the streamed pieces joined into parts.' : 'It has not arrived yet.'}
        </p>
        {response && <JsonView value={response} />}
      </Section>
      <Section title="Request" aside={data && saveButton('request', data.body)}>
        {error && <Notice bad>{error}</Notice>}
        <p className="text-xs wrap-anywhere text-muted">
          {data?.url === null
            ? 'This model needs no request. This is what an OpenAI-compatible server would be sent.'
            : data
              ? `POST ${data.url}. The key is never stored.`
              : !error && (served ? 'Loading it…' : 'This page does not hold it. The Context tab shows what it held.')}
        </p>
        {data && <JsonView value={data.body} />}
      </Section>
    </div>
  )
}
