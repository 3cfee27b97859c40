import { AgentCost } from '@/components/run/bill/agent-cost'
import { ArgumentsCost } from '@/components/run/bill/arguments-cost'
import { ObservationCost, SentSize } from '@/components/run/bill/observation-cost'
import { ServerMessages } from '@/components/run/server/on-demand'
import { Facts } from '@/components/ui/content/facts'
import { TextView } from '@/components/ui/content/text-view'
import { ToolChips } from '@/components/ui/content/tool-chips'
import { onDemand } from '@/components/ui/on-demand'
import { Scroller } from '@/components/ui/scroller'
import { Section } from '@/components/ui/section'
import { formatMs, plural } from '@/lib/base/format'
import type { Check } from '@/lib/trace/check'
import { type Call, guardedArgs, msBetween } from '@/lib/trace/run'
import { ArgumentsView } from './arguments-view'
import { CheckList } from './check-list'
import { EventContent, observationEvent } from './event-content'

const DiffView = onDemand(async () => (await import('@/components/ui/content/diff-view')).DiffView)

/** One argument a line, so that a difference shows just the arguments that differ. */
function asCall(name: string, args: object | null): string {
  const lines = Object.entries(args ?? {}).map(([key, value]) => `  ${key}: ${JSON.stringify(value)}`)
  return [`${name}(`, ...lines, ')'].join('\n')
}

/** The approval check as it stands now, and not as it stood when the call arrived. */
const settled = ({ guard, decided, observed }: Call): Check[] =>
  (guard?.checks ?? []).map((check) => {
    if (check.status !== 'waiting') return check
    if (!decided) return observed ? { ...check, status: 'skipped', detail: 'never decided' } : check
    const detail = `${decided.approved ? 'approved' : 'denied'} by ${decided.by}${decided.note ? `: ${decided.note}` : ''}`
    return { ...check, status: decided.approved ? 'passed' : 'failed', detail }
  })

const ToolSection = ({ call: { tool } }: { call: Call }) =>
  tool && (
    <Section title="Tool">
      <p className="flex flex-wrap items-center gap-1.5">
        <code className="text-xs wrap-anywhere">{tool.name}</code> <ToolChips tool={tool} />
      </p>
      <p className="line-clamp-6 wrap-anywhere text-muted">{tool.description}</p>
    </Section>
  )

export function GuardDetails({ call }: { call: Call }) {
  const { request, requestedArgs, guard } = call
  return (
    <>
      <Section title={guard?.args ? 'Requested → executed' : 'Requested'}>
        {guard?.args ? (
          <DiffView before={asCall(request.name, requestedArgs)} after={asCall(request.name, guard.args)} />
        ) : (
          <TextView
            exact
            text={requestedArgs ? asCall(request.name, requestedArgs) : `${request.name}(${request.rawArgs}`}
          />
        )}
      </Section>
      <CheckList checks={settled(call)} />
      <ToolSection call={call} />
    </>
  )
}

export function CallDetails({ call, attempt }: { call: Call; attempt: number }) {
  const { tool, attempts } = call
  const { started, ended, messages } = attempts[attempt] ?? {}
  const ms = started ? msBetween(started, ended) : null
  const retries =
    tool?.effect === 'read-only'
      ? `${attempt} of ${plural(tool.retries, 'retry', 'retries')} used`
      : 'never: it is not read-only'
  return (
    <>
      <AgentCost call={call.id} />
      <Section title="Arguments, as executed" aside={<ArgumentsCost call={call.id} />}>
        <ArgumentsView args={guardedArgs(call)} />
      </Section>
      {messages && <ServerMessages messages={messages} />}
      {ended && (
        <Section title="Result">
          <EventContent event={ended} />
        </Section>
      )}
      <Facts
        rows={[
          ['Time', ms !== null && formatMs(ms)],
          ['Timeout', tool && formatMs(tool.timeoutSeconds * 1000)],
          ['Retries', retries],
          ['Faults', ended?.faults?.join(', ')],
          ['Changed', ended?.change && <code className="text-xs">{JSON.stringify(ended.change).slice(0, 300)}</code>],
        ]}
      />
      <ToolSection call={call} />
    </>
  )
}

export function ObserveDetails({ call }: { call: Call }) {
  const { observed } = call
  const shown = observationEvent(call)
  const result = call.attempts.at(-1)?.ended
  if (!observed || !shown) return null
  const differs = result && result !== shown
  const observation = <EventContent event={shown} />
  return (
    <>
      <ObservationCost seq={observed.seq} />
      <div className="@container">
        <div className={`grid gap-3 [&>*]:min-w-0 ${differs ? '@xl:grid-cols-2' : ''}`}>
          <Section title="What the model was shown" aside={!observed.unrecorded && <SentSize observed={observed} />}>
            {differs ? <Scroller label="Observation">{observation}</Scroller> : observation}
          </Section>
          {differs && (
            <Section title="What the tool returned">
              <Scroller label="Result">
                <EventContent event={result} />
              </Scroller>
            </Section>
          )}
        </div>
      </div>
      <CheckList checks={observed.checks} />
      <Facts
        rows={[
          ['Outcome', observed.outcome],
          [
            'SHA-256',
            !observed.unrecorded && (
              <code key="hash" className="text-xs">
                {observed.sha256}
              </code>
            ),
          ],
        ]}
      />
    </>
  )
}
