import { Chip } from '@/components/ui/chip'
import { Facts } from '@/components/ui/content/facts'
import { Dialog } from '@/components/ui/dialog'
import { LongList, type RowProps } from '@/components/ui/long-list'
import { Scroller } from '@/components/ui/scroller'
import { preview } from '@/lib/base/format'
import { expectedLabel, NO_TOOL } from '@/lib/experiments/selection/case'
import {
  itemAt,
  type GradedDecision,
  OUTCOME_WORDS,
  type Selection,
  type SelectionExperiment,
} from '@/lib/experiments/selection/selection'
import { itemKeyOf, settle, type Attempt } from '@/lib/experiments/attempt'
import { SourceChips } from './case-fields'
import { rankWords } from '@/lib/experiments/selection/report'

const MOST_SHOWN = 1000

/** The decisions behind a figure. */
export interface Opened {
  title: string
  holds: (attempt: Attempt<GradedDecision>) => boolean
}

function Decision({ spec, attempt, row }: { spec: Selection; attempt: Attempt<GradedDecision>; row: RowProps }) {
  const given = itemAt(spec.cases, attempt.case)
  const result = 'result' in attempt ? attempt.result : undefined
  const search = result?.search
  const calls = result?.calls.map(({ name, rawArgs }) => `${name} ${preview(rawArgs, MOST_SHOWN)}`).join('\n')
  return (
    <li className="space-y-1.5 py-3" {...row}>
      <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
        <Chip tone={!result ? 'warn' : result.outcome === 'pass' ? 'good' : 'bad'}>
          {result ? OUTCOME_WORDS[result.outcome] : 'Provider failure'}
        </Chip>
        Case {attempt.case + 1} · {itemAt(spec.variants, attempt.variant).name}
        {spec.samples > 1 && ` · sample ${attempt.repeat + 1}`}
        <SourceChips given={given} />
      </div>
      <p className="font-medium wrap-anywhere">{preview(given.prompt, MOST_SHOWN)}</p>
      <Facts
        rows={[
          [
            'Expected',
            <code key="expected" className="text-xs">
              {expectedLabel(given)}
            </code>,
          ],
          [
            'Searched',
            search?.queries.length
              ? search.queries.map(({ query, found }, index) => (
                  <p key={index}>
                    “{preview(query, 200)}” → <code className="text-xs">{found.join(', ') || 'nothing'}</code>
                  </p>
                ))
              : null,
          ],
          [
            'Found',
            search &&
              search.found !== null &&
              `${search.found ? 'Yes' : 'No'}: it ${search.found && !search.rank ? 'was kept loaded' : rankWords(search)}.`,
          ],
          [
            'Chose',
            result && (
              <code key="chosen" className="text-xs whitespace-pre-wrap">
                {calls || NO_TOOL}
              </code>
            ),
          ],
          ['Said', result?.text ? preview(result.text, MOST_SHOWN) : null],
          ['Why', 'failure' in attempt ? attempt.failure.message : !result?.why?.startsWith('Expected') && result?.why],
        ]}
      />
    </li>
  )
}

interface DecisionsProps {
  experiment: SelectionExperiment
  opened: Opened
  onClose: () => void
}

export function DecisionsDialog({ experiment: { spec, trials }, opened: { title, holds }, onClose }: DecisionsProps) {
  const { answered, failed } = settle(trials)
  const held = [...answered, ...failed].filter(holds).toSorted((a, b) => a.case - b.case || a.variant - b.variant)
  return (
    <Dialog wide title={title} onClose={onClose}>
      <Scroller label={title} className="outline-none">
        <LongList label="Decisions" className="divide-y" items={held} rowHeight={130} keyOf={itemKeyOf}>
          {(attempt, row) => <Decision spec={spec} attempt={attempt} row={row} />}
        </LongList>
      </Scroller>
    </Dialog>
  )
}
