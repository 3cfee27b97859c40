import { RadioTower } from 'lucide-react'
import { useState } from 'react'
import { useCaller } from '@/components/api/access-store'
import { call } from '@/components/api/call'
import { useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Facts } from '@/components/ui/content/facts'
import { CopyButton } from '@/components/ui/copy-button'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { Select } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Tabs } from '@/components/ui/tabs'
import { PLACES, senderLines, type SenderLocation } from '@/components/setup/senders/sender-lines'
import { PYTHON_TRACER, type Sender, type SenderName, SENDERS } from '@/components/setup/senders/senders'

const SENDER_NAMES = Object.keys(SENDERS).filter((name): name is SenderName => name in SENDERS)

const INSTRUMENTATIONS: [string, string][] = [
  ['LangChain', 'openinference-instrumentation-langchain'],
  ['CrewAI', 'openinference-instrumentation-crewai, and the one for its model’s client'],
  ['Vercel AI SDK', '@ai-sdk/otel'],
  ['Google ADK', 'built in'],
]

function Lines({ place, text }: { place: SenderLocation; text?: string }) {
  const caller = useCaller()
  return (
    <div className="space-y-2 bg-sunken px-3.5 py-3">
      <pre className="min-h-25 font-mono text-xs leading-5 break-all whitespace-pre-wrap text-ink">
        {text ?? 'Loading…'}
      </pre>
      {place === 'A container' && !caller && (
        <p className="text-xs">
          Save these for <code>--env-file</code>. On Linux, also pass{' '}
          <code>--add-host=host.docker.internal:host-gateway</code>, and start Turnscope with{' '}
          <code>--host 172.17.0.1</code>, the address of Docker’s bridge.
        </p>
      )}
    </div>
  )
}

function Instrumentations() {
  return (
    <>
      <p>Your agent needs an OpenTelemetry exporter and its framework’s instrumentation:</p>
      <div className="text-xs text-ink">
        <Facts rows={INSTRUMENTATIONS} />
      </div>
    </>
  )
}

function Recipe({ install, code }: Sender) {
  if (!code) return <p>Then start it as usual. It sends each request and reply whole, with the files that it read.</p>
  const text = `# ${install}\n${PYTHON_TRACER}\n\n${code}`
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p>Then run this Python before your agent:</p>
        <CopyButton small text={text} label="Copy the code" />
      </div>
      <pre className="rounded-lg border bg-sunken px-3.5 py-3 font-mono text-xs leading-5 wrap-break-word whitespace-pre-wrap text-ink">
        {text}
      </pre>
    </>
  )
}

/** A lone user's server has one token for traces. On a team server the person makes one, which is shown only now. */
function useIngestToken() {
  const caller = useCaller()
  const own = useApi('GET /api/ingest', caller ? null : {})
  const [made, setMade] = useState<{ token: string }>()
  const { busy, error, attempt } = useAction()
  const make = async () => setMade(await call('POST /api/tokens', { body: { name: 'Live traces', ingest: true } }))
  const offer = caller && !made && (
    <Button look="primary" disabled={busy} onClick={() => attempt(make)}>
      Make a token, and show the lines
    </Button>
  )
  return { data: own.data ?? made, error: own.error ?? error, offer }
}

/** The settings that point an OpenTelemetry exporter here. */
function SendTraces() {
  const { data, error, offer } = useIngestToken()
  const [place, setPlace] = useState<SenderLocation>('This machine')
  const [sender, setSender] = useState<SenderName>('A framework')
  const text = data && senderLines(SENDERS[sender], place, location.origin, data.token)
  return (
    <div className="space-y-2.5 text-muted">
      <p>
        Set these where your agent runs, and each conversation shows up here as a run. The token in them can add traces
        and do nothing else.
      </p>
      <Select
        label="Your agent uses"
        className="max-w-xs text-ink"
        options={SENDER_NAMES}
        value={sender}
        onChange={setSender}
      />
      {error && <Notice bad>{error}</Notice>}
      {offer}
      {!error && !offer && (
        <div className="overflow-hidden rounded-lg border text-ink">
          <Tabs
            label="Where your agent runs"
            value={place}
            onChange={(name) => setPlace(PLACES.find((each) => each === name) ?? place)}
            aside={text && <CopyButton small text={text} label="Copy the lines" />}
            tabs={PLACES.map((name) => ({ name, content: <Lines place={name} text={text} /> }))}
          />
        </div>
      )}
      {sender === 'A framework' ? <Instrumentations /> : <Recipe {...SENDERS[sender]} />}
    </div>
  )
}

export function SendTracesButton({ small }: { small?: boolean }) {
  return (
    <DialogButton
      address="send-traces"
      small={small}
      icon={RadioTower}
      renderDialog={(close) => (
        <Dialog wide title="Send traces live" onClose={close}>
          <SendTraces />
        </Dialog>
      )}
    >
      Send traces live
    </DialogButton>
  )
}
