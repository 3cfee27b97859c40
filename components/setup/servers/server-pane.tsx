import { LogIn, Pencil, Plug, RefreshCw, Trash2 } from 'lucide-react'
import { useAccess, useCaller } from '@/components/api/access-store'
import { useAction } from '@/components/api/use-action'
import { Checklist } from '@/components/setup/tools/checklist'
import { SecretFields } from '@/components/setup/tools/secret-fields'
import { currentScenario, editScenario } from '@/components/state/scenario/scenario-store'
import { actOnServer, useServerStatus } from '@/components/state/scenario/server-store'
import { currentCatalog } from '@/components/state/scenario/use-preview'
import { openDialog, useNavigate } from '@/components/state/tools-store'
import { Button } from '@/components/ui/button'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { Notice } from '@/components/ui/notice'
import { Tabs } from '@/components/ui/tabs'
import type { McpServer } from '@/lib/scenario/tool'
import { serverReferences } from '@/lib/tools/config/secret-references'
import { serverUse } from '@/lib/tools/outside-uses'
import { removeTools } from '@/lib/tools/tool-names'
import { CatalogChangesView } from './catalog-changes'
import { LibraryTab } from './library-tab'
import { AboutServer, LogMessages, ProtocolLog, StandardError } from './server-output'
import { StateChip } from './state-chip'

async function signIn(name: string): Promise<void> {
  const redirectUrl = `${location.origin}/tools/signed-in`
  const { authorizationUrl } = await actOnServer(name, { type: 'sign-in', redirectUrl })
  if (authorizationUrl) location.assign(authorizationUrl)
}

export function ServerPane({ name, server }: { name: string; server: McpServer }) {
  const navigate = useNavigate()
  const status = useServerStatus(name)
  // On a team server an admin's list decides, and the person is not asked.
  const caller = useCaller()
  const isAgreed = useAccess(({ agreed }) => caller !== undefined || agreed.includes(serverUse(server)))
  const { busy, error, attempt } = useAction()
  const { state, changes, signedIn } = status
  const isFresh = state === 'idle' || !isAgreed
  const connect = () => attempt(() => actOnServer(name, { type: isFresh ? 'connect' : 'reconnect' }))
  const tabs = [
    { name: 'Checklist', content: <Checklist status={status} /> },
    { name: 'Resources', content: <LibraryTab list="resources" status={status} server={server} /> },
    { name: 'Prompts', content: <LibraryTab list="prompts" status={status} server={server} /> },
    { name: 'About', content: <AboutServer status={status} server={server} /> },
    { name: 'Log messages', content: <LogMessages status={status} /> },
    { name: 'Standard error', content: <StandardError status={status} /> },
    { name: 'Protocol log', content: <ProtocolLog status={status} /> },
  ]
  async function remove(): Promise<void> {
    // The request is made before the server is removed from the scenario, and is not awaited.
    const ending = actOnServer(name, { type: 'disconnect' })
    editScenario(removeTools(currentScenario(), currentCatalog(), ({ server }) => server === name))
    navigate({})
    await ending
  }
  return (
    <>
      <div className="max-h-[55%] shrink-0 space-y-2.5 overflow-auto p-3.5 pb-1.5">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="text-base font-semibold wrap-anywhere">{name}</h2>
          <output aria-label="Connection" className="mr-auto">
            <StateChip name={name} />
          </output>
          {state === 'needs-sign-in' && (
            <Button look="primary" icon={LogIn} disabled={busy} onClick={() => attempt(() => signIn(name))}>
              Sign in
            </Button>
          )}
          {signedIn && (
            <Button disabled={busy} onClick={() => attempt(() => actOnServer(name, { type: 'disconnect' }))}>
              Sign out
            </Button>
          )}
          <Button
            look={isFresh ? 'primary' : 'plain'}
            icon={isFresh ? Plug : RefreshCw}
            disabled={busy}
            onClick={connect}
          >
            {isFresh ? 'Connect' : 'Reconnect'}
          </Button>
          {!caller && (
            <Button icon={Pencil} label="Edit the server" onClick={() => openDialog({ kind: 'server', name })} />
          )}
          <ConfirmButton
            icon={Trash2}
            label="Remove the server"
            verb="Remove"
            question={`Remove ${name}?`}
            detail="Its tools leave this scenario, with the overrides, faults and access rules that name them."
            onConfirm={() => attempt(remove)}
          />
        </div>
        <p className="font-mono text-xs wrap-anywhere whitespace-pre-wrap text-muted">{serverUse(server)}</p>
        {!isAgreed && (
          <Notice>This server came with the scenario, and is not used until you press Connect and allow it.</Notice>
        )}
        {(error ?? status.error) && <Notice bad={state !== 'needs-sign-in'}>{error ?? status.error}</Notice>}
        <SecretFields
          onlyMissing={state === 'connected' || caller !== undefined}
          names={serverReferences(server)}
          onSaved={() => isAgreed && attempt(() => actOnServer(name, { type: 'connect' }))}
        />
        {changes && state === 'connected' && <CatalogChangesView changes={changes} />}
      </div>
      <Tabs label="Server" tabs={tabs.filter((tab) => tab.name !== 'Standard error' || 'command' in server)} />
    </>
  )
}
