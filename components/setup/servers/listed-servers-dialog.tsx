import { useApi } from '@/components/api/queries'
import { AskAdmin } from '@/components/setup/team/ask-admin'
import { editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { actOnServer } from '@/components/state/scenario/server-store'
import { closeDialog, useNavigate } from '@/components/state/tools-store'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Pending } from '@/components/ui/notice'
import type { McpServer } from '@/lib/scenario/tool'
import { serverLineOf } from '@/lib/tools/config/mcp-config'

/** Adds a server on a team server, which connects only to those that an admin has listed for the project. */
export function ListedServersDialog() {
  const { data, error } = useApi('GET /api/offer', {})
  const { servers } = useScenario()
  const navigate = useNavigate()
  function connect(name: string, server: McpServer): void {
    editScenario({ servers: { ...servers, [name]: server } })
    navigate({ server: name })
    closeDialog()
    // The server's pane shows the progress and any error.
    actOnServer(name, { type: 'connect' }).catch(() => {})
  }
  return (
    <Dialog title="Add an MCP server" onClose={closeDialog}>
      {!data && <Pending error={error} />}
      <ul aria-label="The project’s servers" className="divide-y rounded-lg border empty:hidden">
        {data?.servers.map(({ name, server }) => (
          <li key={name} className="flex items-center gap-3 px-3 py-2">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="font-medium">{name}</p>
              <p className="font-mono text-xs text-muted">{serverLineOf(server)}</p>
            </div>
            <Button small aria-label={`Connect ${name}`} onClick={() => connect(name, server)}>
              Connect
            </Button>
          </li>
        ))}
      </ul>
      {data && (
        <p className="text-muted">
          {data.servers.length > 0 ? 'These are the project’s servers.' : 'This project has no server yet.'}{' '}
          <AskAdmin what={data.servers.length > 0 ? 'another' : 'one'} /> A catalog can also be pasted, with no server.
        </p>
      )}
    </Dialog>
  )
}
