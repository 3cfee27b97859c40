import { InputError } from '../../base/input-error'
import type { Scenario } from '../../scenario/scenario'
import { serverUse } from '../../tools/outside-uses'
import { requireConsent } from '../access'
import type { RequestContext } from '../engine'
import { previewSetup, type SetupPreview } from './preview-setup'

/** A preview once every server has listed its tools. Throws its first problem. */
export async function connectedPreview(context: RequestContext, scenario: Scenario): Promise<SetupPreview> {
  requireConsent(Object.values(scenario.servers).map(serverUse), context.access)
  const preview = await previewSetup(context, scenario)
  if (preview.pending) return connectedPreview(context, scenario)
  if (preview.problems[0]) throw new InputError(preview.problems[0])
  return preview
}
