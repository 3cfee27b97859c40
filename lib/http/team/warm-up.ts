import { countTokens } from '../../cost/count-tokens'
import { loadAdapter } from '../../models/open-stream'
import { AREAS } from '../routes'

/** Loads what a turn needs, which is otherwise left to the first one. A whole class may start theirs at once. */
export async function warmUp(): Promise<void> {
  for (const area of [AREAS.turns, AREAS.runs, AREAS.setup]) await area.load()
  await import('../../engine/grants/team-gate')
  for (const provider of ['anthropic', 'openai', 'google', 'compatible'] as const)
    await loadAdapter({ provider, id: '' })
  countTokens('The first count loads the vocabulary.')
}
