import { ConversationView } from '@/components/run/chat/conversation-view'
import { NOT_RECORDED } from '@/components/run/steps/not-recorded'
import { useRunState } from '@/components/state/run/run-view'
import { Facts } from '@/components/ui/content/facts'
import { formatMoment } from '@/components/ui/format-moment'
import { Notice } from '@/components/ui/notice'
import { preview } from '@/lib/base/format'
import type { Imported } from '@/lib/trace/events'

const GAPS: Record<Imported['unrecorded'][number], string> = {
  system: 'system prompt',
  catalog: 'catalog',
  content: 'some content',
  'model-calls': 'some model calls',
  usage: 'usage (≈ marks an estimate)',
  times: 'times',
}

/** Takes the chat's place for a run from someone else's trace, which can be read but not added to. */
export function TracePane({ trace: { service, unrecorded, notes } }: { trace: Imported }) {
  const run = useRunState((state) => state.whole)
  if (!run) return null
  const models = new Set(
    run.decisions.flatMap(({ model }) =>
      model.choice.provider === 'scripted' ? 'The scripted model, not an AI' : model.choice.id || [],
    ),
  )
  const at = run.events[0]?.at
  return (
    <div className="flex h-full flex-col">
      <section
        aria-label="About the trace"
        className="max-h-[45%] shrink-0 space-y-2 overflow-auto border-b p-3.5 text-xs"
      >
        <Facts
          rows={[
            ['Read as', run.source],
            ['Service', service],
            ['Model', preview([...models].join(', '), 200) || NOT_RECORDED],
            ['Began', at ? formatMoment(at) : null],
            ['Not recorded', ['guards', ...unrecorded.map((gap) => GAPS[gap])].join(', ')],
          ]}
        />
        {notes.map((note) => (
          <Notice key={note}>{note}</Notice>
        ))}
      </section>
      <div className="flex min-h-0 flex-1 flex-col pt-2">
        <ConversationView />
      </div>
      {!unrecorded.includes('model-calls') && !unrecorded.includes('content') && (
        <p className="border-t p-3.5 text-xs text-muted">
          To go on from here, pick a step and press Fork in the inspector.
        </p>
      )}
    </div>
  )
}
