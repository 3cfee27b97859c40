import { Disc } from 'lucide-react'
import { CopyButton } from '@/components/ui/copy-button'
import { Dialog } from '@/components/ui/dialog'
import { DialogButton } from '@/components/ui/dialog-button'

const LINES = [
  ['Record one run', 'npx turnscope record -- python agent.py', 'Put your own command after the two hyphens.'],
  ['Step through it', 'npx turnscope record --step -- python agent.py', 'Each exchange waits for you in this browser.'],
  ['Record a service', 'npx turnscope proxy', 'It prints the base URLs to give your service.'],
] as const

export const RecordAgent = () => (
  <div className="space-y-2.5">
    <p className="text-muted">
      Any agent on an OpenAI, Anthropic or Google SDK, in any language, with no change to its code. Its key is passed on
      and never stored.
    </p>
    <ul className="divide-y rounded-lg border">
      {LINES.map(([title, line, hint]) => (
        <li key={title} className="flex items-center justify-between gap-3 px-3.5 py-2">
          <div className="min-w-0 space-y-0.5">
            <p className="text-xs text-muted">
              <span className="font-medium text-ink">{title}.</span> {hint}
            </p>
            <code className="block text-xs wrap-anywhere">{line}</code>
          </div>
          <CopyButton small text={line} label={`Copy the line: ${title}`} />
        </li>
      ))}
    </ul>
  </div>
)

export const RecordAgentButton = () => (
  <DialogButton
    small
    icon={Disc}
    renderDialog={(close) => (
      <Dialog title="Record your agent" onClose={close}>
        <RecordAgent />
      </Dialog>
    )}
  >
    Record
  </DialogButton>
)
