import { NOT_RECORDED } from '@/components/run/steps/not-recorded'
import { useRunState } from '@/components/state/run/run-view'
import { Facts } from '@/components/ui/content/facts'
import { Fold, Section } from '@/components/ui/section'
import { formatCount, formatMs } from '@/lib/base/format'
import { callCostWords } from '@/lib/cost/prices/price-words'
import { modelName } from '@/lib/scenario/model'
import { failedCheck } from '@/lib/trace/check'
import { billedUsage, type Decision, msBetween } from '@/lib/trace/run'
import { traceAt } from '@/lib/trace/traced'
import { ReplyParts } from './reply-parts'

function Streaming({ seq }: { seq: number }) {
  const draft = useRunState((state) => state.draft)
  const text = draft?.seq === seq && (draft.text || draft.reasoning)
  return (
    text && (
      <Section title={draft.text ? 'Writing' : 'Reasoning'}>
        <pre className="code-box">{text.slice(-4000)}</pre>
      </Section>
    )
  )
}

const some = (tokens: number | null, what: string) => (tokens ? `, ${formatCount(tokens)} ${what}` : '')

export function DecideDetails({ decision: { started, ended, model, iteration } }: { decision: Decision }) {
  if (!ended) return <Streaming seq={started.seq} />
  const usage = billedUsage(started, ended)
  const about = ended.usage?.inputTokens ? '' : '≈ '
  const isOutputFalse = ended.estimatedOutput !== undefined
  const aboutOutput = isOutputFalse ? '≈ ' : about
  const ms = msBetween(started, ended)
  const { output, iterations } = iteration.turn
  const traced = traceAt(iteration.turn, started)
  const withheld = output && failedCheck(output.checks) && iterations.at(-1)?.reply === ended
  return (
    <>
      {withheld ? (
        <Fold title="What was withheld">
          <ReplyParts parts={ended.parts} />
        </Fold>
      ) : (
        ended.parts.length > 0 && (
          <Section title="What the model wrote">
            <ReplyParts parts={ended.parts} />
          </Section>
        )
      )}
      <Section title="This call" aside={aboutOutput ? 'estimated' : 'as reported'}>
        <Facts
          rows={[
            [
              'Model',
              traced && model.choice.provider !== 'scripted'
                ? model.choice.id || NOT_RECORDED
                : modelName(model.choice),
            ],
            [
              'Input',
              `${about}${formatCount(usage.inputTokens)} tokens${some(usage.cacheReadTokens, 'from cache')}${some(usage.cacheWriteTokens, 'written to cache')}`,
            ],
            [
              'Output',
              `${aboutOutput}${formatCount(usage.outputTokens)} tokens${some(usage.reasoningTokens, 'reasoning')}${isOutputFalse ? ` (the trace’s ${formatCount(ended.usage?.outputTokens ?? 0)} is too few)` : ''}`,
            ],
            ['Cost', `${ended.costUsd ? aboutOutput : ''}${callCostWords(ended, model.price)}`],
            ['Time', ms === null ? NOT_RECORDED : formatMs(ms)],
            ['Removed', ended.removed?.join(', ')],
          ]}
        />
      </Section>
    </>
  )
}
