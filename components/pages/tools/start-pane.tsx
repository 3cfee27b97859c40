import { Blocks, ClipboardPaste, PencilLine, Plug } from 'lucide-react'
import { useCaller } from '@/components/api/access-store'
import { selectScenario, useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { openDialog } from '@/components/state/tools-store'
import { LinkButton } from '@/components/ui/button'

export const SOURCES = [
  {
    kind: 'server',
    icon: Plug,
    short: 'Server',
    title: 'Add an MCP server',
    words: 'By command, by address, or from a Claude Desktop, Cursor or VS Code configuration.',
  },
  {
    kind: 'catalog',
    icon: ClipboardPaste,
    short: 'Catalog',
    title: 'Paste a catalog',
    words: 'MCP, OpenAI, Anthropic or Gemini tool JSON. A file can be dropped anywhere on this page.',
  },
  {
    kind: 'tool',
    icon: PencilLine,
    short: 'Tool',
    title: 'Write a tool',
    words: 'Answered by a canned result, by you, by JavaScript, by an HTTP request or by another agent.',
  },
  {
    kind: 'builtins',
    icon: Blocks,
    short: 'Built-in',
    title: 'Choose built-in tools',
    words: 'Run code in a sandbox, search your own documents, or use the sample tools.',
  },
] as const

export function StartPane() {
  const { name, builtins } = useScenario()
  const caller = useCaller()
  const isSample = useScenarios(
    ({ id, entries }) => id !== 'blank' && entries.some((entry) => entry.id === id && entry.builtin),
  )
  return (
    <section aria-label="Sources of tools" className="flex min-h-0 flex-1 overflow-auto p-6">
      <div className="m-auto max-w-2xl space-y-4">
        <div className="space-y-1">
          <h2 className="text-base font-semibold">Bring your own tools</h2>
          <p className="text-muted">
            Each gets the same contract and passes the same guards. Choose one in the list to see what the model is
            sent, reword it, or call it by hand.
          </p>
        </div>
        <div className="grid gap-2.5 lg:grid-cols-2">
          {SOURCES.map(({ kind, icon: Icon, title, words }) => (
            <button
              key={kind}
              type="button"
              onClick={() => openDialog({ kind })}
              className="flex gap-3 rounded-lg border p-3.5 text-left hover:bg-raised"
            >
              <Icon size={17} className="mt-0.5 shrink-0 text-call" />
              <span>
                <span className="block font-medium">{title}</span>
                <span className="text-muted">
                  {caller && kind === 'server' ? 'One of those that an admin has listed for the project.' : words}
                </span>
              </span>
            </button>
          ))}
        </div>
        {isSample && builtins.length > 0 && (
          <p className="text-muted">
            What you add joins the prompt and sample tools of “{name}”.{' '}
            <LinkButton className="text-ink" onClick={() => selectScenario('blank')}>
              Use the blank scenario instead
            </LinkButton>
          </p>
        )}
      </div>
    </section>
  )
}
