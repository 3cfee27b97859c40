import { plural, preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { midnight } from '../../base/local-day'
import { withEngine } from '../../engine/engine'
import { adviceOf } from '../../engine/runs/advice'
import { type Report, reportOf } from '../../engine/runs/spend/report'
import { reportNotes, reportRows } from '../../engine/runs/spend/report-words'
import type { Store } from '../../store/store'
import { isLabelKey, type RunLabels } from '../../trace/labels/labels'
import { filterLabelsOf, labelKeysOf, type RunFilter } from '../../trace/listing/run-filter'
import { describeAdvice } from '../terminal/describe-advice'
import { note, type Printed, table } from '../terminal/printed'

interface ReportFlags {
  by?: string
  from?: string
  to?: string
  label?: RunLabels
  experiments?: boolean
}

const MOST_LINES = 40

function filterOf({ from, to, label, experiments }: ReportFlags): RunFilter {
  const [since, until] = Object.entries({ from, to }).map(([flag, day], later) => {
    const time = day && midnight(day, later)
    if (day !== undefined && !time)
      throw new InputError(`--${flag} takes a day such as 2027-01-31, not "${preview(day)}".`)
    return time
  })
  if (since && until && since >= until) throw new InputError(`--from ${from} is after --to ${to}.`)
  const labels = filterLabelsOf(label).map(([, value]) => value)
  return { since, until, label: labels.join('\n'), experiments: experiments ? 'include' : undefined }
}

async function noteUnusedKey(store: Store, by: string): Promise<void> {
  const keys = ['model', 'tool', 'day', ...labelKeysOf(await store.labels())]
  note(`None of these runs has the label "${by}". Stored runs can be grouped by: ${keys.join(', ')}.`)
}

function describe({ groups, ...report }: Report): string[] {
  const shown = report.by === 'day' ? groups : groups.slice(0, MOST_LINES)
  const more = groups.length - shown.length
  return [
    table(reportRows({ ...report, groups: shown })),
    ...(more > 0 ? [`The total includes ${plural(more, 'cheaper group')}, which --json lists.`] : []),
    ...reportNotes(report, 'Set a price with: turnscope prices set MODEL IN,OUT'),
  ]
}

export async function report(flags: ReportFlags): Promise<Printed> {
  const { by = 'model' } = flags
  if (!isLabelKey(by)) throw new InputError(`--by takes model, tool, day or a label’s key, not "${preview(by)}".`)
  const filter = filterOf(flags)
  return withEngine(async (engine) => {
    const { store } = engine
    const json = await reportOf(engine, filter, by)
    const [only, ...more] = json.groups
    if (only?.key === '(none)' && more.length === 0 && by !== 'day') await noteUnusedKey(store, by)
    const apart = flags.experiments ? 0 : await store.count({ ...filter, experiments: 'only' })
    const lines = only ? describe(json) : ['No stored run matches. Store some with: turnscope import PATH']
    if (apart > 0)
      lines.push(`Left out: ${plural(apart, 'run')} that experiments made. Add --experiments to count them.`)
    const { items: advice } = await adviceOf(engine, filter)
    return { json: { ...json, advice }, text: [...lines, ...describeAdvice(advice)].join('\n') }
  })
}
