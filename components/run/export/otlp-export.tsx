import { Download, Send } from 'lucide-react'
import { useState } from 'react'
import { create } from 'zustand'
import { ListedAddresses, useListedAddresses } from '@/components/setup/team/listed-addresses'
import { useMay } from '@/components/api/access-store'
import { call, callRaw } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { bindChanges } from '@/components/ui/fields/bind'
import { Button } from '@/components/ui/button'
import { Switch, TextArea, TextField } from '@/components/ui/fields/fields'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { plural } from '@/lib/base/format'

/** Kept from one run to the next, but only in memory: a header may hold a key. */
const useForm = create(() => ({ endpoint: '', headers: '', content: true }))

export function OtlpExport({ id, everything }: { id: string; everything: boolean }) {
  const form = useForm()
  const { endpoint, headers, content } = form
  const field = bindChanges(form, (change) => useForm.setState(change))
  const [sent, setSent] = useState<{ spans: number; traceId: string }>()
  const { busy, error, attempt } = useAction()
  const isMember = useMay('member')
  const listed = useListedAddresses()
  const maySend = isMember && listed?.length !== 0
  const params = { id }
  async function save() {
    const query = { format: 'otlp', content: String(content), everything: String(everything) } as const
    download(`run-${id}.otlp.json`, await (await callRaw('GET /api/runs/{id}/export', { params, query })).blob())
  }
  async function send() {
    setSent(undefined)
    const lines = headers.split('\n').filter((line) => line.trim())
    const body = { endpoint: endpoint.trim(), headers: lines, content, everything }
    setSent(await call('POST /api/runs/{id}/export', { params, body }))
  }
  return (
    <Fold title="OpenTelemetry" aside={maySend ? 'OTLP, to a file or a backend' : 'OTLP, to a file'}>
      <form
        className="space-y-2.5"
        onSubmit={(event) => {
          event.preventDefault()
          if (!busy) attempt(send)
        }}
      >
        <Switch label="Include prompts, replies and results" {...field('content')} />
        {maySend && (
          <>
            <TextField
              label="Endpoint"
              type="url"
              required
              placeholder="http://localhost:6006/v1/traces"
              {...field('endpoint')}
            />
            <ListedAddresses />
            <TextArea
              label="Headers"
              hint="One a line, if the backend needs any. They are not stored."
              placeholder="Authorization: Bearer …"
              spellCheck={false}
              autoComplete="off"
              rows={2}
              {...field('headers')}
            />
          </>
        )}
        <div className="flex flex-wrap gap-2">
          {maySend && (
            <Button type="submit" icon={Send} aria-busy={busy}>
              Send
            </Button>
          )}
          <Button icon={Download} onClick={() => attempt(save)}>
            OTLP file
          </Button>
        </div>
        <output className="block wrap-anywhere text-good">
          {sent && `✓ Sent ${plural(sent.spans, 'span')} as trace ${sent.traceId}.`}
        </output>
        {error && <Notice bad>{error}</Notice>}
      </form>
    </Fold>
  )
}
