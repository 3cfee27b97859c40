import type { Trace } from '../../import/assembler/trace'
import type { ImportedRun } from '../../import/build/build-run'
import { type ReadOptions, readTrace } from '../../import/read-trace'
import { describedAgentOf, isAgentMeta } from '../../import/sessions/agent-meta'
import { sessionFilesOf } from '../../import/sessions/part'
import { type Bytes, textChunks } from '../../import/file/text-chunks'
import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { RUN_FILE_FORMAT } from '../../trace/files/run-file'
import type { ImportReport } from '../answer-schemas'
import type { Engine, RequestContext } from '../engine'
import { type StoredImport, storeRunFile } from './import-run-file'
import { storeSession, storeSpawn } from './import-session'
import { newStoring, type Queued } from './store-queue'
import { newIdAssigner } from './assign-id'
import { newConversationImport } from './import-conversations'
import { queueRun } from '../runs/put-run'
import { countCallsOnce } from '../runs/repeated-calls'
import { objectOf, stringOf } from '../../import/json'
import { recordsOf } from '../../import/file/records'
import { NoTraceError, reading } from '../../import/unreadable-error'
import { annotateRuns } from '../runs/annotate'
import type { RunLabels } from '../../trace/labels/labels'
import { idsOpenTo } from './ownership'
import { ownerOf } from '../team/caller'

const MOST_NOTES = 10

const OUTGROWN = 'A longer form of the run is stored already, and was kept. Delete that run to import this form.'

async function queueTrace(engine: Engine, run: ImportedRun, head = engine.store.head(run.id)): Promise<Queued> {
  const { stored } = await queueRun(engine, run, head)
  return { stored: stored.then((outcome) => ({ id: run.id, outcome })) }
}

export type ImportOptions = Omit<ReadOptions, 'keys' | keyof TraceSink> & {
  labels?: RunLabels
  /** In place of `readTrace`, for a file that has been read already. */
  read?: typeof readTrace
}

/** Takes what a file holds, as it is read. */
export type TraceSink = Required<Pick<ReadOptions, 'onRun' | 'onTraces' | 'onImage'>>

/** Stores the runs of a file, each whole or not at all. Doing it again changes nothing, and a grown file updates its runs. */
export function importTrace(
  context: RequestContext,
  bytes: Bytes,
  { labels, read = readTrace, ...options }: ImportOptions = {},
): Promise<ImportReport> {
  const agentId = describedAgentOf(options.name ?? '')
  if (agentId) return importAgentMeta(context, agentId, bytes, options)
  return storeTrace(context, labels, (sink) => read(bytes, { ...options, ...sink, keys: context.redactor.keys() }))
}

export async function storeTrace(
  context: RequestContext,
  labels: RunLabels | undefined,
  read: (sink: TraceSink) => Promise<Omit<ImportReport, 'runs'>>,
): Promise<ImportReport> {
  const runs: ImportReport['runs'] = []
  const told = new Set<string>()
  const storing = newStoring()
  const owner = ownerOf(context)
  function report(run: Pick<ImportedRun, 'events'>, format: string, { note, ...stored }: StoredImport): void {
    runs.push(stored)
    const [first] = run.events
    const own = (format !== RUN_FILE_FORMAT && first?.type === 'run-started' && first.imported?.notes) || []
    for (const each of note ? [note] : own) if (told.size < MOST_NOTES) told.add(each)
  }
  const add = (run: ImportedRun, format: string, queue = () => queueTrace(context, run)) =>
    storing.add(run, queue, (stored) => report(run, format, stored))
  const assignId = newIdAssigner(context.store, owner, storing.finish)
  async function onRun(given: ImportedRun, format: string): Promise<void> {
    const run = { ...given, formerIds: idsOpenTo(owner, given.formerIds) }
    if (format === RUN_FILE_FORMAT) {
      const stored = await storeRunFile(context, run)
      // What a person has said of the run here wins over the file.
      const own = await context.store.annotations(stored.id)
      const { labels: given, mark } = run.annotations ?? {}
      await annotateRuns(context, [stored.id], {
        labels: given && { ...given, ...own?.labels },
        mark: own?.mark ?? mark,
      })
      return report(run, format, stored)
    }
    // Whether a run is stored already cannot be told while an earlier one may be replacing it.
    if (storing.isReplacing(run.id)) await storing.finish()
    if (sessionFilesOf(run.events).length > 0) {
      const { joined, isOutgrown, ...stored } = await storeSession(context, run, assignId)
      return report(joined, format, isOutgrown ? { ...stored, note: OUTGROWN } : stored)
    }
    const { id, head, isOutgrown } = await assignId(run)
    const placed = { ...run, id }
    // An old copy of a log must not undo a newer one.
    const kept = async () => ({ stored: Promise.resolve<StoredImport>({ id, outcome: 'unchanged', note: OUTGROWN }) })
    await add(placed, format, isOutgrown ? kept : () => queueTrace(context, placed, Promise.resolve(head)))
  }

  let conversations: Awaited<ReturnType<typeof newConversationImport>> | undefined
  async function onTraces(traces: Trace[], format: string): Promise<void> {
    conversations ??= await newConversationImport(context, format, {
      onRun: (run) => add(run, format),
      onNote: (note) => told.add(note),
      flush: storing.finish,
    })
    await conversations.add(traces)
  }

  const images = context.store.images.stage()
  try {
    const { format, label, notes } = await read({ onRun, onTraces, onImage: images.add })
      .finally(() => conversations?.finish())
      .finally(storing.finish)
      .finally(images.close)
      .finally(() => countCallsOnce(context))
      .finally(() =>
        annotateRuns(
          context,
          runs.map(({ id }) => id),
          { labels },
        ),
      )
    return { format, label, runs, notes: [...notes, ...told] }
  } catch (error) {
    if (error instanceof InputError && runs.length > 0)
      error.message += ` What came before that is stored: ${plural(runs.length, 'run')}.`
    throw error
  }
}

const META_NOTE =
  'This file describes a sub-agent that is not imported, and holds no calls. The sub-agent’s own file and its session’s are enough to join them.'

/** The call that started a sub-agent, from its `agent-ID.meta.json`. */
export const readAgentMeta = (bytes: Bytes, { name = '', size }: Pick<ReadOptions, 'name' | 'size'>): Promise<string> =>
  reading(name, async () => {
    for await (const record of recordsOf(textChunks(bytes, size), []))
      if (isAgentMeta(objectOf(record))) return stringOf(objectOf(record).toolUseId)
    throw new NoTraceError('it is not Claude Code’s description of a sub-agent.')
  })

/** Takes an `agent-ID.meta.json` that came alone. */
async function importAgentMeta(
  context: RequestContext,
  agentId: string,
  bytes: Bytes,
  options: ImportOptions,
): Promise<ImportReport> {
  const call = await readAgentMeta(bytes, options)
  const runs = await storeSpawn(context, agentId, context.redactor.redact(call).value)
  await countCallsOnce(context)
  return { format: 'claude-code', label: 'Claude Code', runs, notes: runs.length > 0 ? [] : [META_NOTE] }
}
