import { hash } from 'node:crypto'
import { formatCount, preview } from '../../base/format'
import type { Attempt } from '../../experiments/attempt'
import { formatRate } from '../../experiments/report-text'
import { passesOf } from '../../experiments/selection/report'
import type { GradedDecision, Selection } from '../../experiments/selection/selection'
import { testedCatalog, testedChangesOf } from '../../experiments/selection/tested-wording'
import { rateOf } from '../../experiments/statistics'
import { modelName } from '../../scenario/model'

/** What tells a trial from others of its scenario: a fingerprint of the last catalog, and how that differs from the first. */
export function aboutTrial(spec: Selection): string {
  const { instructions, tools } = testedCatalog(spec, spec.catalogs.length - 1)
  const sent = [
    spec.catalogs.at(-1)?.system ?? spec.system,
    instructions,
    tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]),
  ]
  const [first, ...others] = testedChangesOf(spec).at(-1)?.changes ?? []
  const changed = first && `${first.tool ?? 'instructions'}: ${first.after ? `“${first.after}”` : first.message}`
  const more = others.length > 0 ? ` and ${formatCount(others.length)} more` : ''
  return `#${hash('sha256', JSON.stringify(sent)).slice(0, 6)} · ${changed ? preview(changed, 160) + more : spec.catalogs.at(-1)?.name}`
}

export function trialOutcome(spec: Selection, attempts: Attempt<GradedDecision>[]): string {
  const rates = passesOf(spec, attempts).map((passes) => formatRate(rateOf(passes).value))
  return `${rates.join(' → ')} on ${spec.models.map(({ choice }) => modelName(choice)).join(', ')}`
}
