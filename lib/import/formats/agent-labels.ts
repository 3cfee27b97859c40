import { labelsFrom, type RunLabels } from '../../trace/labels/labels'
import type { MaybeJson } from '../json'

/** What a coding agent's file says of where its session began. `version` is the agent's own. */
export const agentLabels = (
  given: Partial<Record<'project' | 'version' | 'branch', MaybeJson>>,
): RunLabels | undefined => labelsFrom(Object.entries(given))
