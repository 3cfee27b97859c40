import { summaryOf } from '../cost/summary'
import { loadRun } from '../server/runs'
import { describeRun } from './describe-run'
import type { Printed } from './printed'
import { withEngine } from './with-engine'

export async function inspect(id: string): Promise<Printed> {
  const run = await withEngine((engine) => loadRun(engine, id))
  const summary = summaryOf(id, run)
  return { json: { runs: [summary] }, text: describeRun(summary, run) }
}
