import { InputError } from '../../base/input-error'
import type { Scenario } from '../../scenario/scenario'
import type { RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { previewSetup, type SetupPreview } from './preview-setup'

/** A preview once every server has listed its tools. Throws its first problem. */
export async function connectedPreview(context: RequestContext, scenario: Scenario): Promise<SetupPreview> {
  const gate = await openGate(context)
  gate.require({ servers: Object.values(scenario.servers) })
  const preview = await previewSetup(context, scenario)
  if (preview.pending) return connectedPreview(context, scenario)
  if (preview.problems[0]) throw new InputError(preview.problems[0])
  return preview
}
