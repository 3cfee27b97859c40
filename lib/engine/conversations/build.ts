import { runOfTraces } from '../../import/assembler/assemble'
import { newCounter } from '../../import/build/counter'
import { newShared, type Shared } from '../../import/build/thread'
import { reading } from '../../import/unreadable-error'
import { plural } from '../../base/format'
import { ConflictError, InputError } from '../../base/input-error'
import type { Engine, RequestContext } from '../engine'
import { countCallsOnce } from '../runs/repeated-calls'
import { queueGrownRun } from '../runs/put-run'
import { loadConversation, type Loaded } from './load'
import { idsOpenTo } from '../imports/ownership'

const TRIES = 5

export async function runOfConversation({ id, source, owner, traces, dropped }: Loaded, shared: Shared) {
  const notes = dropped
    ? [`Not taken: ${plural(dropped, 'span')}. The sender was told why, and their calls are not billed.`]
    : []
  const run = await runOfTraces([...traces.values()], { ...shared, source }, { id, notes, mayHaveTwin: owner !== '' })
  return run && { ...run, formerIds: idsOpenTo(owner, run.formerIds).filter((former) => former !== id) }
}

/** A run that the person deleted while it was being built stays deleted. */
export async function markBuilt({ store }: Engine, built: Pick<Loaded, 'id' | 'version'>[]): Promise<void> {
  const deleted = built.length > 0 ? await store.conversations.markBuilt(built) : []
  if (deleted.length > 0) await store.deleteRuns(deleted)
}

/** A message's tokens are counted once, however often its run is built. */
const knownTokens = new WeakMap<object, number>()

/** Gives those whose run another process wrote at the same time. */
async function buildOnce(context: RequestContext, ids: readonly string[], problems: string[]) {
  const { store } = context
  const common = newShared('', context.redactor.keys())
  const unwritten: Loaded[] = []
  const overtaken: string[] = []
  const storing: Promise<unknown>[] = []
  const heads = new Map((await store.conversations.heads(ids)).map((head) => [head.id, head]))
  for (const head of ids.flatMap((id) => heads.get(id) ?? [])) {
    const conversation = head.built === head.version ? undefined : await loadConversation(store, head)
    if (!conversation) continue
    const shared = { ...common, count: newCounter(knownTokens) }
    const run = await reading('the trace', () => runOfConversation(conversation, shared)).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
    })
    const { id, owner, version: builtFrom } = conversation
    const queued = run && (await queueGrownRun(context, { ...run, owner, builtFrom }, head.hasRun > 0))
    const stored = (queued?.stored ?? Promise.resolve('unchanged')).then(
      (outcome) => outcome === 'unchanged' && unwritten.push(conversation),
      (error: unknown) => {
        if (!(error instanceof ConflictError)) throw error
        overtaken.push(id)
      },
    )
    // Awaited below. Until then a failure must not count as unhandled.
    stored.catch(() => {})
    storing.push(stored)
  }
  await Promise.all(storing)
  await markBuilt(context, unwritten)
  return overtaken
}

async function build(context: RequestContext, ids: readonly string[]): Promise<string[]> {
  const problems: string[] = []
  for (let tries = 0; ids.length > 0; tries++) {
    if (tries === TRIES) throw new ConflictError(`Run ${ids[0]} kept changing while it was being built.`)
    ids = await buildOnce(context, ids, problems)
  }
  await countCallsOnce(context)
  return problems
}

/** Brings these conversations' runs up to date, after any build that is under way. Resolves to why some gave no run. */
export const buildRuns = (context: RequestContext, ids: readonly string[]): Promise<string[]> =>
  context.queues.build(() => build(context, ids))
