import { formatCount, formatUsd, plural } from '../../../base/format'
import type { Figures, Report } from './report'

function costWords({ costUsd, unpricedRuns, costEstimated }: Figures): string {
  const sign = unpricedRuns > 0 ? '≥ ' : costEstimated ? '≈ ' : ''
  return costUsd === null ? '–' : (costUsd > 0 ? sign : '') + formatUsd(costUsd)
}

/** A heading, a row for each group, and the total. */
export function reportRows({ by, groups, ...total }: Report): string[][] {
  const hasExample = total.exampleUsd > 0
  const row = (name: string, figures: Figures) => [
    name,
    formatCount(figures.runs),
    formatCount(figures.tokens),
    costWords(figures),
    figures.costPerRunUsd === null ? '–' : formatUsd(figures.costPerRunUsd),
    ...(hasExample ? [formatUsd(figures.exampleUsd)] : []),
  ]
  const heading = [by, 'runs', 'tokens', 'cost', 'per run', ...(hasExample ? ['example cost'] : [])]
  return [heading, ...groups.map((group) => row(group.key, group)), row('total', total)]
}

/** What the figures leave open. `ifUnpriced` says what the reader can do about a missing price. */
export const reportNotes = ({ unpricedRuns, estimatedRuns, exampleUsd }: Figures, ifUnpriced = ''): string[] =>
  [
    unpricedRuns > 0 && `${plural(unpricedRuns, 'run')} made calls of unknown cost. ${ifUnpriced}`.trim(),
    estimatedRuns > 0 && `The tokens of ${plural(estimatedRuns, 'run')} are partly estimated.`,
    exampleUsd > 0 && 'The scripted model costs nothing. Its example cost is at a made-up price.',
  ].filter((text) => text !== false)
