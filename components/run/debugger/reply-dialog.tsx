import { ContextTab } from '@/components/run/inspector/context-tab'
import { useRunView } from '@/components/state/run/run-view'
import type { Decision } from '@/lib/trace/run'
import { ReplyForm } from './reply-form'

/** Shows only what a model would be sent. Nothing is checked here: that is the guards' job. */
export function ReplyDialog({ decision, onClose }: { decision: Decision; onClose: () => void }) {
  const { getState, act } = useRunView()
  const { seq } = decision.started
  return (
    <ReplyForm
      draftKey={`runs/${getState().id}/reply ${seq}`}
      tools={decision.tools}
      onSend={(reply) => act({ type: 'reply', seq, ...reply })}
      onClose={onClose}
    >
      <ContextTab decision={decision} />
    </ReplyForm>
  )
}
