import type { ReactNode } from 'react'
import { useCaller } from '@/components/api/access-store'
import { CHECK_WORDS } from '@/components/setup/scenario/check-words'
import { ScenarioSelect } from '@/components/setup/scenario/scenario-select'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { Chip } from '@/components/ui/chip'
import { Notice } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { Section } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import { identityOf } from '@/lib/scenario/identity'
import { limitsOf } from '@/lib/scenario/setup'
import { Composer, setMessage, useMessage } from './composer'
import { TurnAnnouncer } from './turn-announcer'

const ConversationView = onDemand(async () => (await import('./conversation-view')).ConversationView)
const PriceOffer = onDemand(async () => (await import('@/components/setup/prices/price-offer')).PriceOffer)

/** Who the next turn runs as, and what it has. */
function Scope() {
  const scenario = useScenario()
  const { preview } = usePreview()
  const caller = useCaller()
  const identity = identityOf(scenario)
  const user = (scenario.identity && caller?.person.name) ?? identity?.user
  const checks: Record<string, boolean> = scenario.checks
  const off = Object.entries(CHECK_WORDS).filter(([name]) => checks[name] === false && name !== 'personalData')
  const limits = preview && limitsOf({ ...preview, scenario })
  return (
    <>
      <p className="flex min-h-4.5 flex-wrap gap-1">
        <Chip>{user ? `as ${user}` : caller ? 'as nobody' : 'not signed in'}</Chip>
        {identity && <Chip>{identity.segment}</Chip>}
        <Chip>{scenario.surface}</Chip>
        {preview && (preview.catalog.length > 0 || preview.serverProblems.length === 0) && (
          <Chip>
            {preview.allowlist.length} of {plural(preview.catalog.length, 'tool')}
          </Chip>
        )}
        {preview?.search && <Chip>behind a search</Chip>}
        {preview && preview.serverProblems.length > 0 && (
          <Chip tone="warn">{plural(preview.serverProblems.length, 'server')} not connected</Chip>
        )}
        {off.map(([name, { label }]) => (
          <Chip key={name} tone="warn">
            {label.toLowerCase()} off
          </Chip>
        ))}
      </p>
      {limits?.unpriced && (
        <p className="text-xs text-muted">
          This model has no known price, so the cost cap cannot apply.
          {limits.tokens && ` Tokens are capped at ${formatCount(limits.tokens)}.`}{' '}
          <PriceOffer missing choice={preview?.model.price ? scenario.cheaper?.model : scenario.model} />
        </p>
      )}
    </>
  )
}

function Welcome({ children }: { children?: ReactNode }) {
  const { description, samples } = useScenario()
  const { problems } = usePreview()
  const message = useMessage()
  return (
    <div className="min-h-0 flex-1 space-y-4 overflow-auto px-3.5 py-1.5">
      {description && <p className="wrap-anywhere text-muted">{description}</p>}
      {problems.map((problem) => (
        <Notice key={problem}>{problem}</Notice>
      ))}
      {samples.length > 0 && (
        <Section title="Sample messages">
          {samples.map((sample, index) => (
            <button
              key={index}
              type="button"
              aria-pressed={sample === message}
              onClick={() => setMessage(sample)}
              className="block w-full rounded-lg border px-2.5 py-1.5 text-left wrap-anywhere hover:bg-raised aria-pressed:border-wire aria-pressed:bg-raised"
            >
              {sample}
            </button>
          ))}
        </Section>
      )}
      {children}
    </div>
  )
}

/** `welcome` follows the sample messages while there is no run. */
export function Chat({ welcome }: { welcome?: ReactNode }) {
  const { newRun } = useRunView()
  const hasRun = useRunState((state) => state.id !== undefined)
  return (
    <div className="flex h-full flex-col">
      <div className="space-y-2 p-3.5 pb-2">
        <ScenarioSelect onSelect={newRun} />
        <Scope />
      </div>
      {hasRun ? <ConversationView /> : <Welcome>{welcome}</Welcome>}
      <TurnAnnouncer />
      <Composer />
    </div>
  )
}
