import { FolderSync } from 'lucide-react'
import { useCaller } from '@/components/api/access-store'
import { call } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { Switch } from '@/components/ui/fields/fields'
import { Notice, Pending } from '@/components/ui/notice'
import { formatCount, plural } from '@/lib/base/format'
import type { CodingAgent } from '@/lib/engine/imports/files/coding-agent'
import type { FollowStatus } from '@/lib/engine/imports/files/follow-agents'

const POLL_MS = 1000

const useFollowing = () =>
  useApi('GET /api/following', {}, { refetchInterval: ({ state }) => Boolean(state.data?.agents.length) && POLL_MS })

function statusWords(status?: FollowStatus): string {
  if (!status) return 'Listing the folders…'
  const { files, waiting } = status
  if (waiting > 0) return `Reading the newest first: ${formatCount(files - waiting)} of ${plural(files, 'file')}.`
  return files > 0 ? `Up to date with ${plural(files, 'file')}.` : 'Waiting for the first session.'
}

/** The coding agents that have a folder here, each with a switch. */
function AgentSwitches() {
  const found = useApi('GET /api/following/folders', {})
  const { data, error } = useFollowing()
  const action = useAction()
  if (!found.data || !data) return <Pending error={found.error ?? error} />

  const { agents: followed, status } = data
  const offered = found.data.agents.filter(({ agent, folders }) => folders.length > 0 || followed.includes(agent))
  const follow = (agents: CodingAgent[]) =>
    action.attempt(async () => {
      await call('PUT /api/following', { body: { agents } })
      await refetch('GET /api/following')
    })
  if (offered.length === 0)
    return (
      <Notice>
        <p>
          No folder of {found.data.agents.map(({ agent }) => agent).join(', ')} is in its usual place on this machine.
        </p>
        <p>
          To follow another, run <code>turnscope import --watch FOLDER</code>.
        </p>
      </Notice>
    )
  return (
    <div className="space-y-3">
      <fieldset disabled={action.busy} aria-label="Coding agents" className="min-w-0 space-y-2 text-ink wrap-anywhere">
        {offered.map(({ agent, folders }) => (
          <Switch
            key={agent}
            label={agent}
            hint={folders.join(', ') || 'Its folder has gone.'}
            value={followed.includes(agent)}
            onChange={(isOn) => follow(isOn ? [...followed, agent] : followed.filter((each) => each !== agent))}
          />
        ))}
      </fieldset>
      {followed.length > 0 ? (
        <output className="block text-muted">{statusWords(status)}</output>
      ) : (
        offered.length > 1 && (
          <Button disabled={action.busy} onClick={() => follow(offered.map(({ agent }) => agent))}>
            Follow them all
          </Button>
        )
      )}
      {[action.error ?? [], status?.problems ?? []].flat().map((problem) => (
        <Notice key={problem} bad>
          {problem}
        </Notice>
      ))}
    </div>
  )
}

const FollowDialog = ({ onClose }: { onClose: () => void }) => (
  <Dialog title="Follow coding agents" onClose={onClose}>
    <p className="text-muted">
      Turnscope reads the sessions of the agents that you switch on, and keeps up with them while it runs. It changes
      none of their files, and sends nothing anywhere.
    </p>
    <AgentSwitches />
  </Dialog>
)

function OwnFollowButton({ small }: { small?: boolean }) {
  const { agents = [], status } = useFollowing().data ?? {}
  const problems = status?.problems.length ?? 0
  const state = status?.waiting
    ? `Reading ${plural(status.waiting, 'file')}…`
    : `Following ${agents.length > 1 ? plural(agents.length, 'agent') : agents[0]}${problems > 0 ? `, ${plural(problems, 'problem')}` : ''}`
  return (
    // By its address it stays open when the first run takes the empty page's place.
    <DialogButton
      address="follow"
      small={small}
      icon={FolderSync}
      renderDialog={(close) => <FollowDialog onClose={close} />}
    >
      {agents.length > 0 ? state : 'Follow coding agents'}
    </DialogButton>
  )
}

/** A team server has no agent's folders of its own to follow. */
export const FollowButton = ({ small }: { small?: boolean }) => !useCaller() && <OwnFollowButton small={small} />
