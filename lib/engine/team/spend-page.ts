import { plural } from '../../base/format'
import { blockHtml, htmlPage } from '../../experiments/report-html'
import { BY_OWNER, groupName } from '../../trace/listing/spend'
import type { Engine } from '../engine'
import { reportOf } from '../runs/spend/report'
import { reportNotes, reportRows } from '../runs/spend/report-words'
import { peopleIn } from './project-people'
import { readSpendQuery } from './spend-query'

const MOST_ROWS = 200

/** The figures of `turnscope report` as a page. It holds no text of any run. */
export async function spendPage(engine: Engine, target: string): Promise<string> {
  const { by, filter, subject, title } = readSpendQuery(target)
  const [{ groups, ...report }, people] = await Promise.all([reportOf(engine, filter, by), peopleIn(engine)])
  const nameOf = (id: string) => people.find((person) => person.id === id)?.name ?? '(no longer here)'
  const shown = groups
    .slice(0, MOST_ROWS)
    .map((group) => (by === BY_OWNER && group.key !== groupName('') ? { ...group, key: nameOf(group.key) } : group))
  const conditions = Object.entries(filter).flatMap(([part, value]) =>
    !value ? [] : part === 'owner' ? `person: ${nameOf(value)}` : `${part}: ${value}`,
  )
  const blocks = [
    conditions.length > 0 ? `Of the runs that match:\n${conditions.join('\n')}` : 'Of all runs.',
    reportRows({ ...report, by: subject, groups: shown }),
    ...(groups.length > shown.length
      ? [`The total includes ${plural(groups.length - shown.length, 'more group')}.`]
      : []),
    ...reportNotes(report),
    ...(filter.experiments || filter.scenario ? [] : ['Runs that experiments made are left out.']),
  ]
  return htmlPage(title, blocks.map(blockHtml))
}
