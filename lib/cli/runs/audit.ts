import { auditCsv, auditEntries } from '../../engine/runs/inspect-run'
import { loadRun } from '../../engine/runs/runs'
import type { Printed } from '../terminal/printed'
import { withEngine } from '../../engine/engine'

export async function audit(id: string): Promise<Printed> {
  const run = await withEngine((engine) => loadRun(engine, id))
  return { json: { entries: auditEntries(run) }, text: auditCsv(run).trimEnd() }
}
