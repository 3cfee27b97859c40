import { sumOf } from '../../base/sum'
import { countTokens } from '../../cost/count-tokens'
import { Scenario } from '../../scenario/scenario'
import { type CatalogDiff, catalogChangesOf } from '../../tools/diff/diff-catalogs'
import type { Snapshot } from '../../tools/diff/snapshot'
import { snapshotOf } from '../../tools/diff/snapshot-of'
import { sentTokens } from '../../tools/lint/read-for-lint'
import { instructionsOf } from '../../tools/mcp/instructions'
import { redactorFor, type RequestContext } from '../engine'
import { connectedPreview } from './connected-preview'

/** Servers' and defined tools as their sources list them: no override or access rule applies. */
export async function takeSnapshot(
  context: RequestContext,
  { servers, tools }: Pick<Scenario, 'servers' | 'tools'>,
): Promise<Snapshot> {
  const bare = Scenario.parse({ servers, tools })
  const { catalog } = await connectedPreview(context, bare)
  const snapshot = snapshotOf(catalog, instructionsOf(context.pool, bare))
  return redactorFor(context, [bare]).redact(snapshot, { shapes: false }).value
}

function tokensOf({ instructions = '', tools }: Snapshot): number {
  const sent = tools.map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema }))
  return countTokens(instructions) + sumOf(sentTokens(sent), (tokens) => tokens)
}

export function diffSnapshots(first: Snapshot, second: Snapshot): CatalogDiff {
  const changes = catalogChangesOf(first, second)
  const after = tokensOf(second)
  // Keys in another order are no change, though they can be split into other tokens.
  const before = changes.length === 0 ? after : tokensOf(first)
  return { changes, tokens: { before, after, change: after - before } }
}
