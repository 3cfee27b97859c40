import { useCaller } from '@/components/api/access-store'
import { ImportButton } from '@/components/run/import/import-button'
import { HeldAgents } from '@/components/run/stepping/held-agents'
import { Link } from '@/components/ui/link'
import { Empty } from '@/components/ui/notice'
import { FollowButton } from './follow-agents'
import { RecordAgentButton } from './record-agent'
import { SendTracesButton } from './send-traces'

const WAYS_IN = [
  {
    title: 'You use a coding agent',
    text: 'See what each session of Claude Code, Codex, Gemini CLI and others cost. Nothing is read until you choose an agent.',
    Action: FollowButton,
  },
  {
    title: 'You wrote an agent',
    text: 'Put one command in front of yours. It works with the OpenAI, Anthropic and Google SDKs, with no change to your code.',
    Action: RecordAgentButton,
  },
  {
    title: 'You have trace files',
    text: 'Drop a transcript, a request log or an OpenTelemetry export anywhere on this page.',
    Action: ImportButton,
  },
  {
    title: 'Your agent uses OpenTelemetry',
    text: 'Point its exporter here, and each conversation becomes a run as it happens.',
    Action: SendTracesButton,
  },
]

export function NoRuns() {
  const caller = useCaller()
  if (caller?.role === 'learner')
    return (
      <Empty title="No runs yet">
        <p>Each turn that you run is kept here, with what it cost.</p>
        <Link href="/learn" className="link text-ink">
          Start with a lesson
        </Link>
      </Empty>
    )
  const ways = WAYS_IN.filter(({ Action }) => !caller || Action !== FollowButton)
  return (
    <div className="h-full overflow-auto">
      <div className="mx-auto max-w-3xl space-y-5 p-4 sm:px-6 sm:py-16">
        <div className="space-y-1.5">
          <h2 className="text-base font-semibold">No runs yet</h2>
          <p className="text-muted">
            Bring in your own, and this page shows where their money goes and what to change. Or{' '}
            <Link href="/" className="link">
              run a sample
            </Link>
            .
          </p>
        </div>
        <HeldAgents />
        <ul className="divide-y rounded-lg border">
          {ways.map(({ title, text, Action }) => (
            <li key={title} className="grid items-center gap-x-8 gap-y-2 p-4 sm:grid-cols-[1fr_12rem]">
              <div className="space-y-0.5">
                <h3 className="font-medium">{title}</h3>
                <p className="text-muted">{text}</p>
              </div>
              <Action />
            </li>
          ))}
        </ul>
      </div>
    </div>
  )
}
