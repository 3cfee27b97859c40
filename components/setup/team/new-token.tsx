import { useState } from 'react'
import { call } from '@/components/api/call'
import { useChange } from '@/components/api/use-change'
import { senderLines, variableLines } from '@/components/setup/senders/sender-lines'
import { SENDERS } from '@/components/setup/senders/senders'
import { Button } from '@/components/ui/button'
import { Select, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { Issued } from './issued'

const USES = [
  ['commands', 'Commands and the API'],
  ['traces', 'Only sending traces'],
] as const
type Use = (typeof USES)[number][0]

function Lines({ token, use }: { token: string; use: Use }) {
  const shell = navigator.userAgent.includes('Windows') ? 'PowerShell' : 'This machine'
  const { origin } = location
  if (use === 'traces')
    return (
      <Issued label="The token’s lines" text={senderLines(SENDERS['A framework'], shell, origin, token)}>
        Set these where your OpenTelemetry exporter runs.
      </Issued>
    )
  return (
    <Issued label="The token’s lines" text={variableLines({ TURNSCOPE_SERVER: origin, TURNSCOPE_TOKEN: token }, shell)}>
      With these set, <code>record</code>, <code>import</code> and <code>compare</code> run on your machine and store
      here.
    </Issued>
  )
}

/** Makes a token of the person's own for this project, and shows the lines that use it. `only` fixes what it is for. */
export function NewToken({ only }: { only?: Use }) {
  const [name, setName] = useState('')
  const [use, setUse] = useState(only ?? 'commands')
  const [made, setMade] = useState<{ token: string; use: Use }>()
  const { busy, error, attempt } = useChange('GET /api/tokens')
  async function make(): Promise<void> {
    const { token } = await call('POST /api/tokens', { body: { name, ingest: use === 'traces' } })
    setMade({ token, use })
    setName('')
  }
  return (
    <>
      <form action={() => attempt(make)} className="flex flex-wrap items-end gap-2">
        <TextField
          label="Token’s name"
          placeholder="My laptop"
          maxLength={100}
          className="flex-1 basis-28"
          value={name}
          onChange={setName}
        />
        {!only && <Select label="For" options={USES} value={use} onChange={setUse} />}
        <Button type="submit" disabled={busy || !name.trim()}>
          Make a token
        </Button>
      </form>
      {error && <Notice bad>{error}</Notice>}
      {made && <Lines {...made} />}
    </>
  )
}
