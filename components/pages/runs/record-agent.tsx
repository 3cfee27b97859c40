import { Disc } from 'lucide-react'
import { parseAsBoolean, useQueryState } from 'nuqs'
import { Button } from '@/components/ui/button'
import { CommandLine } from '@/components/ui/command-line'
import { Dialog } from '@/components/ui/dialog'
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

export function RecordAgentButton({ small }: { small?: boolean }) {
  // In the address, so that the first screen can link to it.
  const [isOpen, setOpen] = useQueryState('record', parseAsBoolean)
  return (
    <>
      <Button small={small} icon={Disc} aria-haspopup="dialog" onClick={() => void setOpen(true)}>
        {small ? 'Record' : 'Record your agent'}
      </Button>
      {isOpen && (
        <Dialog title="Record your agent" onClose={() => void setOpen(null)}>
          <RecordAgent />
        </Dialog>
      )}
    </>
  )
}
