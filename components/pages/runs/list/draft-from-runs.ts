import { call } from '@/components/api/call'
import { addDesign, experimentAddress } from '@/components/state/experiment-drafts'
import { plural } from '@/lib/base/format'
import type { RunSelection } from '@/lib/engine/runs/runs'
import { DEFAULT_VARIANTS } from '@/lib/experiments/compare/design'

/** Adds a draft of an experiment with a task for each run, and gives its address. */
export async function draftFromRuns(runs: RunSelection): Promise<string> {
  const { ids } = await call('POST /api/runs/ids', { body: runs })
  const made = await call('POST /api/experiments/compare/tasks', { body: { runs: ids } })
  const name = `Tasks from ${plural(ids.length, 'run')}`
  return experimentAddress({
    draft: addDesign({ version: 1, name, expect: [], variants: DEFAULT_VARIANTS, repeats: 3, ...made }),
  })
}
