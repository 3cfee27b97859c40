import { InputError } from '../../base/input-error'
import { programsOf } from '../../experiments/command/programs'
import type { Comparison } from '../../experiments/compare/comparison'
import { isFresh } from '../../experiments/compare/fresh'
import { ConsentError, MissingKeyError } from '../access'
import type { RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { inWorkspace } from './workspace'

/**
 * Asks the servers something before any attempt. An estimate should not run `setup`, so that runs only for a server
 * that cannot start in an empty folder, such as one that needs a repository.
 */
export async function withServers<T>(
  context: RequestContext,
  spec: Pick<Comparison, 'design' | 'folder'>,
  ask: (context: RequestContext) => Promise<T>,
): Promise<T> {
  const { design } = spec
  const { setup, tasks } = design
  try {
    return await ask(context)
  } catch (error) {
    const isCurable =
      error instanceof InputError && !(error instanceof ConsentError || error instanceof MissingKeyError)
    if (!isCurable || !setup || !isFresh(design)) throw error
  }
  const gate = await openGate(context)
  gate.require({ programs: programsOf(design) })
  return inWorkspace({ context, spec, signal: context.closing }, tasks[0]?.message ?? '', async (workspace) => {
    const { passed, why } = await workspace.check(setup)
    if (!passed) throw new InputError(`The setup command failed: ${why}`)
    return ask(workspace.context)
  })
}
