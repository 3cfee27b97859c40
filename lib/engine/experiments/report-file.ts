import type { Comparison } from '../../experiments/compare/comparison'
import type { Design, Task } from '../../experiments/compare/design'
import type { Experiment, ExportFormat } from '../../experiments/experiment'
import { reportContents } from '../../experiments/report-contents'
import { withoutKeyShapes } from '../../redaction/secrets'
import { kindNamed } from './kinds'
import { scenarioForReport } from '../../export/used-scenario'

const taskForReport = (task: Task): Task => ({ ...task, scenario: task.scenario && scenarioForReport(task.scenario) })

const designForReport = (design: Design): Design => ({
  ...design,
  scenario: scenarioForReport(design.scenario),
  scripted: design.scripted && scenarioForReport(design.scripted),
  tasks: design.tasks.map(taskForReport),
  reserve: design.reserve?.map(taskForReport),
})

/** Only JSON holds the set-up. A selection trial's has no scenario, and so no data. */
export async function reportFile(
  stored: Experiment<Partial<Comparison>, unknown>,
  format: ExportFormat,
  everything: boolean,
): Promise<string> {
  const { design } = stored.spec
  const isCut = format === 'json' && design && !everything
  const experiment = isCut ? { ...stored, spec: { ...stored.spec, design: designForReport(design) } } : stored
  const text = (await kindNamed(stored.kind)).write(withoutKeyShapes(experiment), format)
  if (format !== 'json') return text
  return JSON.stringify({ about: reportContents(format, everything), ...JSON.parse(text) }, null, 2)
}
