import type { ReactNode } from 'react'
import { NotRecorded } from '@/components/run/steps/not-recorded'
import { useRunState } from '@/components/state/run/run-view'
import { Chip } from '@/components/ui/chip'
import { ContentView } from '@/components/ui/content/content-view'
import { JsonView } from '@/components/ui/content/json-view'
import { TextView } from '@/components/ui/content/text-view'
import { LongList } from '@/components/ui/long-list'
import { Notice } from '@/components/ui/notice'
import { Fold } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import { contextOf } from '@/lib/trace/context'
import type { ContextItem, Decision } from '@/lib/trace/run'
import { traceAt } from '@/lib/trace/traced'
import { EventContent, observationEvent } from './event-content'
import { ReplyParts } from './reply-parts'

/** A context with more items than this opens at its end, where the new ones are. */
const MANY_ITEMS = 30
const NAMES = { user: 'User', memory: 'Retrieved memories', note: 'Note from the loop', model: 'Model' }

function Entry({
  name,
  tokens,
  isNew,
  open = true,
  children,
}: {
  name: string
  tokens: number
  isNew: boolean
  open?: boolean
  children: ReactNode
}) {
  const title = (
    <>
      <span className="truncate">{name}</span> {isNew && <Chip tone="good">new</Chip>}
    </>
  )
  return (
    <div className={`border-l-2 pl-2 ${isNew ? 'border-good' : ''}`}>
      <Fold open={open} title={title} aside={`≈ ${formatCount(tokens)}`}>
        {children}
      </Fold>
    </div>
  )
}

function Item({ item }: { item: ContextItem }) {
  const run = useRunState((state) => state.whole)
  if (run?.events[item.seq]?.unrecorded && !(item.kind === 'model' && item.parts.length > 0)) return <NotRecorded />
  if (item.kind === 'model') return <ReplyParts parts={item.parts} />
  const call = item.kind === 'observation' ? run?.calls.get(item.call) : undefined
  const event = call ? observationEvent(call) : run?.events[item.seq]
  return event?.clipped ? <EventContent exact event={event} /> : <ContentView exact content={item.content} />
}

/** Everything that one model call was given, with what the call before it was not given marked as new. */
export function ContextTab({ decision }: { decision: Decision }) {
  const { system, tools, items, closing } = contextOf(decision)
  const { thread } = decision.iteration.turn
  const before = useRunState((state) => state.whole)?.decisions.findLast(
    (other) => other.started.seq < decision.started.seq && other.iteration.turn.thread === thread,
  )
  const trace = traceAt(decision.iteration.turn, decision.started)
  const missing = trace ? [!system.text && 'system prompt', tools.length === 0 && 'catalog'].filter(Boolean) : []
  const firstNew = before?.itemCount ?? 0
  const news = items.length - firstNew
  const entries = [
    system.text !== '' && (
      <Entry key="system" name="System prompt" tokens={system.tokens} isNew={system.text !== before?.system.text}>
        <TextView exact text={system.text} />
      </Entry>
    ),
    tools.length > 0 && (
      <Entry
        key="tools"
        name={`${plural(tools.length, 'tool')}${closing ? ', with use turned off' : ''}`}
        tokens={sumOf(tools, (tool) => tool.tokens)}
        isNew={tools !== before?.tools && JSON.stringify(tools) !== JSON.stringify(before?.tools)}
        open={false}
      >
        <JsonView value={tools.map(({ name, description, parameters }) => ({ name, description, parameters }))} />
      </Entry>
    ),
    ...items.map((item, index) => {
      const isNew = index >= firstNew
      const name =
        item.kind === 'observation'
          ? `${item.isError ? 'Error' : 'Observation'} from ${item.name}`
          : trace && item.kind === 'note'
            ? 'System message'
            : NAMES[item.kind]
      return (
        <Entry key={item.seq} name={name} tokens={item.tokens} isNew={isNew} open={isNew || items.length <= 8}>
          <Item item={item} />
        </Entry>
      )
    }),
  ].filter((entry) => entry !== false)
  const reveal = items.length > MANY_ITEMS ? entries.length - 1 : undefined
  return (
    <div className="space-y-3 p-3.5">
      <p className="text-muted">
        A model remembers nothing, so iteration {decision.iteration.number} was sent all of this.{' '}
        {before && `${news > 0 ? plural(news, 'item is', 'items are') : 'Nothing is'} new since the call before.`}
      </p>
      {missing.length > 0 && <Notice>The trace records no {missing.join(' and no ')} for this call.</Notice>}
      <LongList as="ol" label="Context" items={entries} rowHeight={34} keyOf={({ key }) => String(key)} reveal={reveal}>
        {(entry, row) => (
          <li className="pb-1.5" {...row}>
            {entry}
          </li>
        )}
      </LongList>
    </div>
  )
}
