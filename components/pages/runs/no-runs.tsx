import { ImportButton } from '@/components/run/import/import-button'
import { HeldAgents } from '@/components/run/stepping/held-agents'
import { Link } from '@/components/ui/link'
import { Section } from '@/components/ui/section'
import { FollowButton } from './follow-agents'
import { RecordAgent } from './record-agent'
import { SendTraces } from './send-traces'

export const NoRuns = () => (
  <div className="relative h-full overflow-auto">
    <div className="mx-auto max-w-3xl space-y-7 p-4 sm:px-6 sm:py-12">
      <div className="space-y-1.5">
        <h2 className="text-base font-semibold">No runs yet</h2>
        <p className="text-muted">
          Every turn is stored here as it happens.{' '}
          <Link href="/" className="link">
            Run one in the playground
          </Link>
          , or with <code>npx turnscope run trip-cost</code>.
        </p>
      </div>
      <HeldAgents />
      <Section title="Record your own agent">
        <RecordAgent />
      </Section>
      <Section title="Follow your coding agents">
        <p className="text-muted">
          See what each session of Claude Code, Codex, Gemini CLI and others cost, and watch one as it grows. Nothing is
          read until you choose an agent.
        </p>
        <FollowButton />
      </Section>
      <Section title="Open traces that you have">
        <p className="text-muted">
          Drop a transcript, a coding agent’s log or an OpenTelemetry export anywhere on this page.
        </p>
        <ImportButton />
      </Section>
      <Section title="Send traces live">
        <SendTraces />
      </Section>
    </div>
  </div>
)
