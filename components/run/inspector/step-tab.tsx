import { describeStep } from '@/components/run/steps/describe-step'
import { LANES } from '@/components/run/steps/lanes'
import { StepSign } from '@/components/run/steps/step-sign'
import { TracedTotals } from '@/components/run/steps/traced-totals'
import type { Placed } from '@/components/state/run/layout'
import { ContentView } from '@/components/ui/content/content-view'
import { Facts } from '@/components/ui/content/facts'
import { CodePath } from '@/components/ui/content/use-coloured-lines'
import { Fold, Section } from '@/components/ui/section'
import { textContent } from '@/lib/base/content'
import { formatCount, formatMs } from '@/lib/base/format'
import { mainArgument } from '@/lib/trace/words/main-argument'
import { spentWords } from '@/lib/cost/prices/price-words'
import { whyClosed } from '@/lib/guards/allowlist'
import { identityOf } from '@/lib/scenario/identity'
import type { Turn } from '@/lib/trace/run'
import { checksOf, decisionOf, type Step } from '@/lib/trace/step'
import { importedOf } from '@/lib/trace/traced'
import { CallDetails, GuardDetails, ObserveDetails } from './call-details'
import { CheckList } from './check-list'
import { ClaimList } from './claims'
import { DecideDetails } from './decide-details'
import { EventContent } from './event-content'
import { MakeCaseButton } from './make-case-button'
import { ReplyParts } from './reply-parts'
import { TracedCall, TracedMessage } from './traced-details'
import { SearchDetails } from './search-details'

function PackDetails({ turn: { pack, setup } }: { turn: Turn }) {
  const { scenario, catalog, allowlist, system } = setup
  const identity = identityOf(scenario)
  const allowed = new Set(allowlist)
  const closed = catalog.filter((tool) => !allowed.has(tool.name))
  return (
    <>
      {Boolean(pack?.memories?.found) && (
        <Section title="Retrieved">
          <ContentView content={pack?.memories?.content ?? []} />
        </Section>
      )}
      <Section title="This turn runs as">
        {identity ? <Facts rows={Object.entries(identity)} /> : <p className="text-muted">Nobody is signed in.</p>}
      </Section>
      <Section title="Allowlist" aside={`${allowlist.length} of ${catalog.length} tools`}>
        <p className="line-clamp-6 font-mono text-xs wrap-anywhere">{allowlist.join(', ') || 'No tools.'}</p>
        {closed.length > 0 && (
          <Fold open={closed.length <= 8} title="Not sent to the model" aside={closed.length}>
            <Facts rows={closed.map((tool) => [tool.name, whyClosed(tool, scenario) ?? 'for another agent'])} />
          </Fold>
        )}
      </Section>
      <Section title="System prompt">
        <ContentView content={textContent(system.text)} />
      </Section>
    </>
  )
}

function StopDetails({ turn: { spent, iterations, thread } }: { turn: Turn }) {
  const about = spent.estimated ? '≈ ' : ''
  return (
    <Section title={thread.parent ? 'The whole turn, which shares its budget' : 'This turn'}>
      <Facts
        rows={[
          ['Iterations', !thread.parent && iterations.length],
          ['Tokens', `${about}${formatCount(spent.tokens)}`],
          ['Cost', spentWords(spent)],
          ['Time', formatMs(spent.ms)],
        ]}
      />
    </Section>
  )
}

function Details({ step }: { step: Step }) {
  const trace = importedOf(step)
  switch (step.kind) {
    case 'input':
      return (
        <>
          <Section title="Message" aside={`≈ ${formatCount(step.turn.started.tokens)} tokens`}>
            <EventContent exact event={step.turn.started} />
          </Section>
          <CheckList checks={checksOf(step)} />
          <Facts rows={[['Removed', step.turn.started.removed?.join(', ')]]} />
        </>
      )
    case 'pack':
      return trace ? <TracedMessage turn={step.turn} trace={trace} /> : <PackDetails turn={step.turn} />
    case 'decide':
      return (
        <>
          <DecideDetails decision={step.decision} />
          {step.decision.ended && <MakeCaseButton seq={step.decision.started.seq} />}
        </>
      )
    case 'hosted':
      return <ReplyParts parts={[step.part]} />
    case 'guard':
      return <GuardDetails call={step.call} />
    case 'call':
      return trace ? <TracedCall call={step.call} /> : <CallDetails call={step.call} attempt={step.attempt} />
    case 'observe':
      return <ObserveDetails call={step.call} />
    case 'output':
      return (
        <>
          <CheckList checks={checksOf(step)} />
          <Section title="Claims">
            <ClaimList turn={step.turn} />
          </Section>
        </>
      )
    case 'stop':
      return trace ? !step.turn.thread.within && <TracedTotals turn={step.turn} /> : <StopDetails turn={step.turn} />
  }
}

const PLACES: Partial<Record<Step['kind'], string>> = {
  input: 'Guard · input',
  pack: 'Context pack',
  output: 'Guard · output',
  stop: 'End of the turn',
}

export function StepTab({ node: { step, lane } }: { node: Placed }) {
  const { title, sentence, state } = describeStep(step)
  const iteration = 'call' in step ? step.call.iteration : decisionOf(step)?.iteration
  const argument = 'call' in step ? mainArgument(step.call.requestedArgs, step.call.request.rawArgs) : undefined
  const place = PLACES[step.kind] ?? `${LANES[lane].name} · iteration ${iteration?.number}`
  return (
    <div className="space-y-4 p-3.5">
      <div className="space-y-0.5">
        <p className={`eyebrow ${step.kind === 'stop' ? '' : LANES[lane].text}`}>
          {step.turn.thread.within && 'Sub-agent · '}
          {place}
        </p>
        <h2 className="flex items-center gap-1.5 text-base font-semibold wrap-anywhere">
          {title} <StepSign state={state} />
        </h2>
        <p className="wrap-anywhere text-muted">{sentence}</p>
      </div>
      {(step.kind === 'call' || step.kind === 'observe') && <SearchDetails call={step.call} />}
      <CodePath value={argument?.kind === 'path' ? argument.text : ''}>
        <Details step={step} />
      </CodePath>
    </div>
  )
}
