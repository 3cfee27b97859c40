import { objectOf, stringOf } from '../../import/json'
import type { ReadOptions } from '../../import/read-trace'
import { recordsOf } from '../../import/file/records'
import { isAgentMeta } from '../../import/sessions/agent-meta'
import { type Bytes, textChunks } from '../../import/file/text-chunks'
import { NoTraceError, reading } from '../../import/unreadable-error'
import { storeSpawn } from './import-session'
import type { ImportReport } from '../answer-schemas'
import { countCallsOnce } from '../runs/repeated-calls'
import type { RequestContext } from '../engine'

const META_NOTE =
  'This file describes a sub-agent that is not imported, and holds no calls. The sub-agent’s own file and its session’s are enough to join them.'

/** Takes an `agent-ID.meta.json` that came alone. It names the call that started the sub-agent. */
export async function importAgentMeta(
  context: RequestContext,
  agentId: string,
  bytes: Bytes,
  { name = '', size }: Pick<ReadOptions, 'name' | 'size'>,
): Promise<ImportReport> {
  const call = await reading(name, async () => {
    for await (const record of recordsOf(textChunks(bytes, size), []))
      if (isAgentMeta(objectOf(record))) return stringOf(objectOf(record).toolUseId)
    throw new NoTraceError('it is not Claude Code’s description of a sub-agent.')
  })
  const runs = await storeSpawn(context, agentId, context.redactor.redact(call).value)
  await countCallsOnce(context)
  return { format: 'claude-code', label: 'Claude Code', runs, notes: runs.length > 0 ? [] : [META_NOTE] }
}
