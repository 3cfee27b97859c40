import { Download, Send } from 'lucide-react'
import { useState } from 'react'
import { create } from 'zustand'
import { api, request } from '@/components/api/client'
import { Button } from '@/components/ui/button'
import { Switch, TextArea, TextField } from '@/components/ui/fields'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { useAction } from '@/components/ui/use-action'
import { plural } from '@/lib/base/format'

/** Kept from one run to the next, but only in memory: a header may hold a key. */
const useForm = create(() => ({ endpoint: '', headers: '', content: true }))

export function OtlpExport({ id, everything }: { id: string; everything: boolean }) {
  const { endpoint, headers, content } = useForm()
  const [sent, setSent] = useState<{ spans: number; traceId: string }>()
  const { busy, error, attempt } = useAction()
  const path = `runs/${encodeURIComponent(id)}/export`
  const save = async () =>
    download(
      `run-${id}.otlp.json`,
      await (await request(`${path}?format=otlp&content=${content}&everything=${everything}`)).blob(),
    )
  async function send() {
    setSent(undefined)
    const lines = headers.split('\n').filter((line) => line.trim())
    setSent(await api(path, { body: { endpoint: endpoint.trim(), headers: lines, content, everything } }))
  }
  return (
    <Fold title="OpenTelemetry" aside="OTLP, to a file or a backend">
      <form
        className="space-y-2.5"
        onSubmit={(event) => {
          event.preventDefault()
          if (!busy) void attempt(send)
        }}
      >
        <Switch
          label="Include prompts, replies and results"
          checked={content}
          onChange={(content) => useForm.setState({ content })}
        />
        <TextField
          label="Endpoint"
          type="url"
          required
          placeholder="http://localhost:6006/v1/traces"
          value={endpoint}
          onChange={(endpoint) => useForm.setState({ endpoint })}
        />
        <TextArea
          label="Headers"
          hint="One a line, if the backend needs any. They are not stored."
          placeholder="Authorization: Bearer …"
          spellCheck={false}
          autoComplete="off"
          rows={2}
          value={headers}
          onChange={(headers) => useForm.setState({ headers })}
        />
        <div className="flex flex-wrap gap-2">
          <Button type="submit" icon={Send} aria-busy={busy}>
            Send
          </Button>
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
