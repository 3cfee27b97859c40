import { Disc } from 'lucide-react'
import { useCaller } from '@/components/api/access-store'
import { CommandLine } from '@/components/ui/command-line'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { InstallHint } from '@/components/ui/install-hint'
import { onDemand } from '@/components/ui/on-demand'

const NewToken = onDemand(async () => (await import('@/components/setup/team/new-token')).NewToken)

const LINES = [
  ['turnscope record -- python agent.py', 'One launch. Put your own command after the two hyphens.'],
  ['turnscope record --step -- python agent.py', 'The same, with each exchange held for you in the browser.'],
  ['turnscope proxy', 'For a long-lived service. It prints the base URLs to give it.'],
] as const

/** On a team server the command runs on the person's own machine, and needs a token to store here. */
const TEAM_LINES = [
  ['turnscope record -- python agent.py', 'Then one launch. Put your own command after the two hyphens.'],
  ['turnscope import --watch FOLDER', 'Or keep sending a coding agent’s sessions.'],
] as const

const RecordAgent = ({ isTeam }: { isTeam: boolean }) => (
  <div className="space-y-2.5">
    <p className="text-muted">
      Any agent on an OpenAI, Anthropic or Google SDK, in any language, with no change to its code. Its key is passed on
      and never stored.
    </p>
    {isTeam && (
      <>
        <p className="text-xs text-muted">First make a token, so that the runs are stored in this project.</p>
        <NewToken only="commands" />
      </>
    )}
    {(isTeam ? TEAM_LINES : LINES).map(([line, hint]) => (
      <div key={line} className="space-y-1">
        <p className="text-xs text-muted">{hint}</p>
        <CommandLine text={line} />
      </div>
    ))}
    <InstallHint />
  </div>
)

export function RecordAgentButton({ small }: { small?: boolean }) {
  const caller = useCaller()
  return (
    <DialogButton
      address="record"
      small={small}
      icon={Disc}
      renderDialog={(close) => (
        <Dialog title="Record your agent" onClose={close}>
          <RecordAgent isTeam={caller !== undefined} />
        </Dialog>
      )}
    >
      {small ? 'Record' : 'Record your agent'}
    </DialogButton>
  )
}
