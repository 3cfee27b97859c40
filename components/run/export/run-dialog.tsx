import { Download, Repeat } from 'lucide-react'
import { useState } from 'react'
import { call, callRaw } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { diffAddress } from '@/components/state/run/address'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { currentScenario } from '@/components/state/scenario/scenario-store'
import { Button, LinkButton } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Switch } from '@/components/ui/fields/fields'
import { download } from '@/components/ui/files'
import { Notice } from '@/components/ui/notice'
import { Section } from '@/components/ui/section'
import { plural, preview } from '@/lib/base/format'
import { runPageOf } from '@/lib/export/run-page'
import type { Lesson } from '@/lib/lessons/lesson'
import type { Replay } from '@/lib/loop/replay'
import type { Scenario } from '@/lib/scenario/scenario'
import { HOLDS, UNSHOWN } from '@/lib/trace/files/export-contents'
import { OtlpExport } from './otlp-export'

function Outcome({ replay: { steps, difference }, onGo }: { replay: Replay; onGo: (seq: number) => void }) {
  if (!difference) return <p className="text-good">✓ All {plural(steps, 'step')} came out as recorded.</p>
  return (
    <Notice bad>
      <p>
        {difference.kind === 'hash' ? 'A wrong hash at ' : 'The first difference is at '}
        <LinkButton onClick={() => onGo(difference.seq)}>{difference.step}</LinkButton>.
      </p>
      <p>Recorded: {preview(difference.recorded, 300)}</p>
      <p>Replayed: {preview(difference.replayed, 300)}</p>
    </Notice>
  )
}

export function RunDialog({ lesson, onClose }: { lesson?: Lesson; onClose: () => void }) {
  const { inspect } = useRunView()
  const id = useRunState((state) => state.id) ?? ''
  const imported = useRunState((state) => state.whole?.imported !== undefined)
  const [replayed, setReplayed] = useState<Replay>()
  const [everything, setEverything] = useState(false)
  const { busy, error, attempt } = useAction()
  const exported = (format: 'run' | 'csv', images: 'all' | 'latest' = 'all') =>
    callRaw('GET /api/runs/{id}/export', { params: { id }, query: { format, images, everything: String(everything) } })
  const runFile = async () => (await exported('run')).blob()
  // As bytes, since reading it as text would drop the mark that tells Excel its encoding.
  const csvFile = async () => (await exported('csv')).blob()
  async function runPage(): Promise<string> {
    const viewer = await fetch('/viewer.html')
    if (!viewer.ok)
      throw new Error('The offline page is made by the build, so the development server does not have it.')
    return runPageOf(await viewer.text(), await (await exported('run', 'latest')).text(), lesson)
  }
  const save = (ending: string, make: () => Promise<BlobPart>) =>
    attempt(async () => download(`run-${id}.${ending}`, await make()))
  const replay = (scenario?: Scenario) => {
    setReplayed(undefined)
    return attempt(async () =>
      setReplayed(await call('POST /api/runs/{id}/replay', { params: { id }, body: { scenario } })),
    )
  }
  const go = (seq: number) => {
    onClose()
    inspect(seq)
  }
  return (
    <Dialog title="This run" onClose={onClose}>
      <Section title="Export">
        <p className="text-muted">
          A run file imports and replays, and the page steps through the run offline. Both hold {HOLDS.run}. CSV and
          OpenTelemetry hold the conversation and the observations. None holds a key.
        </p>
        <Switch
          label="Include what the run never showed"
          hint={`${everything ? 'The export will also hold' : 'Left out now:'} ${UNSHOWN}.`}
          value={everything}
          onChange={setEverything}
        />
        <div className="flex flex-wrap gap-2">
          <Button icon={Download} onClick={() => save('json', runFile)}>
            Run file
          </Button>
          <Button icon={Download} onClick={() => save('html', runPage)}>
            Offline page
          </Button>
          <Button icon={Download} title="A row for each model call and tool call" onClick={() => save('csv', csvFile)}>
            CSV
          </Button>
        </div>
        <OtlpExport id={id} everything={everything} />
      </Section>
      {!imported && (
        <Section title="Replay">
          <p className="text-muted">
            The real loop runs again on the recorded replies and results, with no key, network or side effect.
          </p>
          <div className="flex flex-wrap gap-2">
            <Button icon={Repeat} aria-busy={busy} onClick={() => replay()}>
              Replay
            </Button>
            <Button onClick={() => replay(currentScenario())}>Replay under my set-up</Button>
          </div>
          <div aria-live="polite">
            {replayed && <Outcome replay={replayed} onGo={go} />}
            {replayed?.note && <p className="mt-1 text-muted">{replayed.note}</p>}
          </div>
        </Section>
      )}
      <Section title="Diff">
        <a className="link" href={diffAddress(id)}>
          Put another run beside this one
        </a>
      </Section>
      {error && <Notice bad>{error}</Notice>}
    </Dialog>
  )
}
