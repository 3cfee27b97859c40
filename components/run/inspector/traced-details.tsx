import { AgentCost } from '@/components/run/bill/agent-cost'
import { ArgumentsCost } from '@/components/run/bill/arguments-cost'
import { ObservationCost } from '@/components/run/bill/observation-cost'
import { NOT_RECORDED, NotRecorded } from '@/components/run/steps/not-recorded'
import { useRunState } from '@/components/state/run/run-view'
import { ContentView } from '@/components/ui/content/content-view'
import { Facts } from '@/components/ui/content/facts'
import { TextView } from '@/components/ui/content/text-view'
import { Fold, Section } from '@/components/ui/section'
import { textContent, textOf } from '@/lib/base/content'
import { formatCount, formatMs } from '@/lib/base/format'
import type { Imported } from '@/lib/trace/events'
import { isPatch } from '@/lib/trace/words/main-argument'
import { messageText } from '@/lib/trace/words/message-text'
import { type Call, msBetween, type Turn } from '@/lib/trace/run'
import { PROXY_SOURCE } from '@/lib/trace/traced'
import { ArgumentsView } from './arguments-view'
import { EventContent } from './event-content'

export function TracedMessage({ turn, trace }: { turn: Turn; trace: Imported }) {
  const { started, iterations, setup, thread } = turn
  const { system, tools } = iterations[0]?.decisions[0] ?? { system: setup.system, tools: setup.catalog }
  const isKnown = (part: 'system' | 'catalog') => thread.depth === 0 && !trace.unrecorded.includes(part)
  const typed = messageText(started.content)
  const sent = <EventContent exact event={started} />
  return (
    <>
      <Section title="Message" aside={!started.unrecorded && `≈ ${formatCount(started.tokens)} tokens`}>
        {typed === textOf(started.content) ? (
          sent
        ) : (
          <>
            <TextView exact text={typed} />
            <Fold title="As it was sent">{sent}</Fold>
          </>
        )}
      </Section>
      <Section title="Tools sent">
        {tools.length > 0 || isKnown('catalog') ? (
          <p className="line-clamp-6 font-mono text-xs wrap-anywhere">
            {tools.map(({ name }) => name).join(', ') || 'None.'}
          </p>
        ) : (
          <NotRecorded />
        )}
      </Section>
      <Section title="System prompt">
        {system.text || isKnown('system') ? <ContentView content={textContent(system.text)} /> : <NotRecorded />}
      </Section>
      <Facts rows={[['Removed', started.removed?.join(', ')]]} />
    </>
  )
}

export function TracedCall({ call: { id, request, requestedArgs, attempts, observed, tool } }: { call: Call }) {
  const { started, ended } = attempts[0] ?? {}
  const ms = started ? msBetween(started, ended) : null
  const isRecorded = useRunState((state) => state.whole?.source === PROXY_SOURCE)
  const time = ms !== null && (isRecorded ? `At most ${formatMs(ms)}, the time until the next request` : formatMs(ms))
  return (
    <>
      <AgentCost call={id} />
      <Section title="Arguments, as asked" aside={<ArgumentsCost call={id} />}>
        {!request.rawArgs ? (
          <NotRecorded />
        ) : requestedArgs ? (
          <ArgumentsView args={requestedArgs} />
        ) : (
          <TextView exact={!isPatch(request.rawArgs)} text={request.rawArgs} />
        )}
      </Section>
      <Section title="Result">{ended ? <EventContent event={ended} /> : <NotRecorded />}</Section>
      {observed && <ObservationCost seq={observed.seq} />}
      <Facts
        rows={[
          ['Time', time || NOT_RECORDED],
          ['Guards', NOT_RECORDED],
          ['Removed', ended?.removed?.join(', ')],
        ]}
      />
      {tool?.description && (
        <Section title="The tool's description">
          <p className="line-clamp-6 wrap-anywhere text-muted">{tool.description}</p>
        </Section>
      )}
    </>
  )
}
