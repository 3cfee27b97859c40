import { auditCsv } from '../server/inspect-run'
import { loadRun } from '../server/runs'
import { auditOf } from '../trace/audit'
import type { Printed } from './printed'
import { withEngine } from './with-engine'

export async function audit(id: string): Promise<Printed> {
  const run = await withEngine((engine) => loadRun(engine, id))
  return { json: { entries: auditOf(run) }, text: auditCsv(run).trimEnd() }
}
