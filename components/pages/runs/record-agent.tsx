import { Disc } from 'lucide-react'
import { CommandLine } from '@/components/ui/command-line'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'
import { InstallHint } from '@/components/ui/install-hint'

const LINES = [
  ['turnscope record -- python agent.py', 'One launch. Put your own command after the two hyphens.'],
  ['turnscope record --step -- python agent.py', 'The same, with each exchange held for you in the browser.'],
  ['turnscope proxy', 'For a long-lived service. It prints the base URLs to give it.'],
] as const

const RecordAgent = () => (
  <div className="space-y-2.5">
    <p className="text-muted">
      Any agent on an OpenAI, Anthropic or Google SDK, in any language, with no change to its code. Its key is passed on
      and never stored.
    </p>
    {LINES.map(([line, hint]) => (
      <div key={line} className="space-y-1">
        <p className="text-xs text-muted">{hint}</p>
        <CommandLine text={line} />
      </div>
    ))}
    <InstallHint />
  </div>
)

export const RecordAgentButton = ({ small }: { small?: boolean }) => (
  <DialogButton
    small={small}
    icon={Disc}
    renderDialog={(close) => (
      <Dialog title="Record your agent" onClose={close}>
        <RecordAgent />
      </Dialog>
    )}
  >
    {small ? 'Record' : 'Record your agent'}
  </DialogButton>
)
