import { useState } from 'react'
import { useCaller } from '@/components/api/access-store'
import { callWithAccess } from '@/components/api/call'
import { useAction } from '@/components/api/use-action'
import { SECRET_REFUSAL } from '@/components/setup/tools/secret-words'
import { Button } from '@/components/ui/button'
import { TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import type { Scenario } from '@/lib/scenario/scenario'
import { serversLine } from '@/lib/tools/config/build-variant'

type Servers = Scenario['servers']

/** Another build of the scenario's only server gets that one's variables. */
async function serversIn(line: string, own: Servers): Promise<Servers> {
  const { serverFrom } = await import('@/lib/tools/config/mcp-config')
  const { name, server, secrets } = serverFrom(line)
  if (Object.keys(secrets).length > 0) throw new Error(SECRET_REFUSAL)
  const [only, ...others] = Object.values(own)
  const isHeir = only && others.length === 0 && 'env' in only && 'env' in server
  return { [name]: isHeir ? { ...server, env: { ...only.env, ...server.env } } : server }
}

/** Starts each afresh, once the person has agreed to it, so that what is tested is what it lists now. */
async function reconnect(servers: Servers): Promise<void> {
  for (const [name, server] of Object.entries(servers)) {
    const { error } = await callWithAccess('POST /api/servers/actions', {
      body: { name, server, action: { type: 'reconnect' } },
    })
    if (error) throw new Error(error)
  }
}

interface BuildProps {
  /** The servers that it stands in for. */
  own: Servers
  value: Servers | undefined
  onChange: (servers: Servers | undefined) => void
}

/** The command or address of another build of a scenario's server. */
export function BuildField({ own, value = {}, onChange }: BuildProps) {
  const [typed, setTyped] = useState<string>()
  const { busy, error, attempt } = useAction()
  const line = serversLine(value)
  // A team server connects only to what an admin has listed.
  if (useCaller() && !line) return null
  async function connect(): Promise<void> {
    const isKept = typed === undefined || typed.trim() === line
    const servers = isKept ? value : await serversIn(typed, own)
    await reconnect(servers)
    onChange(servers)
    setTyped(undefined)
  }
  return (
    <form
      className="space-y-1.5"
      onSubmit={(event) => {
        event.preventDefault()
        attempt(connect)
      }}
    >
      <div className="flex items-end gap-1.5">
        <TextField
          label="Another build"
          placeholder="node next/server.js"
          className="min-w-0 flex-1 [&_input]:font-mono [&_input]:text-xs"
          value={typed ?? line}
          onChange={(text) => {
            setTyped(text)
            if (!text.trim() && line) onChange(undefined)
          }}
        />
        <Button type="submit" disabled={busy || !(typed ?? line).trim()}>
          {line && (typed ?? line) === line ? 'Reconnect' : 'Connect'}
        </Button>
      </div>
      {typed?.trim() && typed.trim() !== line && !busy && !error && (
        <p className="text-xs text-guard">This is not used until you press Connect.</p>
      )}
      {error && <Notice bad>{error}</Notice>}
    </form>
  )
}
