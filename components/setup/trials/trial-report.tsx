import { useMemo, useState } from 'react'
import { LinkButton } from '@/components/ui/button'
import { Chip, type Tone } from '@/components/ui/chip'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import {
  partialSentence,
  selectionReportsOf,
  type SelectionReport,
  verdictSentence,
} from '@/lib/experiments/selection/report'
import {
  itemAt,
  hasScriptedModel,
  SCRIPTED_SELECTION_WARNING,
  type SelectionExperiment,
} from '@/lib/experiments/selection/selection'
import type { Verdict } from '@/lib/experiments/statistics'
import { ConfusionMatrix } from './confusion-matrix'
import { DecisionsDialog, type Opened } from './decisions-dialog'
import { RatesTable } from './rates-table'
import { RewriteChanges, SuggestRewrite } from './rewrite'
import { TestedWording } from './tested-wording'

const TONES: Record<Verdict, Tone> = { better: 'good', worse: 'bad', 'no clear difference': 'plain', partial: 'warn' }

interface VerdictProps {
  row: SelectionReport
  /** The variant and its baseline. */
  pair: (number | null)[]
  /** Some attempts have no result. */
  isPartial: boolean
  onOpen: (opened: Opened) => void
}

function VerdictLine({ row, pair, isPartial, onOpen }: VerdictProps) {
  if (!row.difference) return null
  const { verdict, improved, regressed } = row.difference
  const link = (places: number[], went: string) => {
    const title = `${plural(places.length, 'case')} ${went}`
    const cases = new Set(places)
    const holds: Opened['holds'] = (attempt) => pair.includes(attempt.variant) && cases.has(attempt.case)
    return places.length === 0 ? (
      <span className="text-muted">No case {went}</span>
    ) : (
      <LinkButton onClick={() => onOpen({ title, holds })}>{title}</LinkButton>
    )
  }
  return (
    <li className="space-y-1 rounded-lg border p-3">
      <p className="font-medium wrap-anywhere">
        <Chip tone={TONES[isPartial ? 'partial' : verdict]} className="mr-1.5 font-semibold">
          {isPartial ? 'partial' : verdict}
        </Chip>{' '}
        {verdictSentence(row)}
      </p>
      <p className="flex flex-wrap gap-x-4">
        {link(improved, 'improved')} {link(regressed, 'regressed')}
        {verdict === 'no clear difference' && (
          <span className="text-muted">More cases narrow the interval. More samples of the same ones help less.</span>
        )}
      </p>
    </li>
  )
}

export function TrialReport({
  experiment,
  onSuggested,
}: {
  experiment: SelectionExperiment
  onSuggested: (id: string) => void
}) {
  const { spec, stop } = experiment
  const rows = useMemo(() => selectionReportsOf(experiment), [experiment])
  const partial = useMemo(() => partialSentence(experiment), [experiment])
  const [opened, setOpened] = useState<Opened>()
  const [variant, setVariant] = useState(spec.catalogs.length - 1)
  return (
    <>
      {hasScriptedModel(spec) && <Notice>{SCRIPTED_SELECTION_WARNING} Its prices are examples.</Notice>}
      {partial && <p className="font-medium">{partial}</p>}
      {stop && rows.length > 1 && (
        <ul aria-label="Verdicts" className="space-y-2">
          {rows.map((row, index) => (
            <VerdictLine
              key={index}
              row={row}
              pair={[index, itemAt(spec.variants, index).baseline]}
              isPartial={partial !== undefined}
              onOpen={setOpened}
            />
          ))}
        </ul>
      )}
      {spec.rewrite && <RewriteChanges id={experiment.id} rewrite={spec.rewrite} held={spec.cases.length} />}
      <RatesTable rows={rows} spec={spec} onOpen={setOpened} />
      <ConfusionMatrix experiment={experiment} variant={variant} onVariant={setVariant} onOpen={setOpened} />
      <TestedWording spec={spec} />
      {stop && !spec.rewrite && (
        <SuggestRewrite experiment={experiment} variant={variant} row={itemAt(rows, variant)} onStarted={onSuggested} />
      )}
      {opened && <DecisionsDialog experiment={experiment} opened={opened} onClose={() => setOpened(undefined)} />}
    </>
  )
}
