import { useBillState } from '@/components/state/run/run-view'
import { Facts } from '@/components/ui/content/facts'
import { Section } from '@/components/ui/section'
import { formatCount, plural } from '@/lib/base/format'
import { shareOf } from '@/lib/cost/bill'
import { formatShare } from '@/lib/cost/bill-words'
import { costWords } from '@/lib/cost/prices/price-words'
import { hasSampled } from '@/lib/trace/run'

/** All that the sub-agent of a call spent, if it has one. */
export function AgentCost({ call }: { call: string }) {
  const bill = useBillState((state) => state.billed?.bill)
  const agent = bill?.agents.get(call)
  if (!bill || !agent) return null
  return (
    <Section
      title={`What the ${hasSampled(agent.call) ? 'sampling' : 'sub-agent'} cost`}
      aside={bill.estimated && 'estimated'}
    >
      <Facts
        rows={[
          ['Cost', `${costWords(agent)} · ${formatShare(shareOf(agent, bill))} of the run`],
          ['Tokens', `${formatCount(agent.tokens)} in ${plural(agent.modelCalls, 'model call')}`],
        ]}
      />
    </Section>
  )
}
