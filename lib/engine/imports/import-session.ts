import { isDeepStrictEqual } from 'node:util'
import { ConflictError } from '../../base/input-error'
import type { ImportedRun } from '../../import/build/build-run'
import { awaits, holds, joinSessions } from '../../import/sessions/join'
import { sessionFilesOf, type SessionPart, sessionPartsOf, fileSupersedes } from '../../import/sessions/part'
import type { RunHead } from '../../store/run-store'
import type { RunEvent } from '../../trace/events'
import type { SessionFile } from '../../trace/files/session-file'
import type { Engine, RequestContext } from '../engine'
import type { newIdAssigner } from './assign-id'
import type { StoredImport } from './import-run-file'
import { putRun } from '../runs/put-run'
import { loadRun, unlessGone } from '../runs/runs'
import { linksOpenTo } from './ownership'
import { ownerOf } from '../team/caller'

/** A stored run, as far as its first event tells. */
interface Found {
  id: string
  events: readonly RunEvent[]
  files: SessionFile[]
  head?: RunHead
}

type Joined = Pick<StoredImport, 'id' | 'outcome'> & { joined: Pick<ImportedRun, 'events'>; isOutgrown?: boolean }

const MOST_SIDE_FILES = 100_000
const MOST_TRIES = 5

async function found({ store }: Engine, ids: string[]): Promise<Found[]> {
  const runs = await Promise.all(
    ids.map(async (id) => ({ id, head: await store.head(id), events: await store.events(id, 0, 1) })),
  )
  return runs.map((run) => ({ files: sessionFilesOf(run.events), ...run })).filter(({ files }) => files.length > 0)
}

const linked = (context: RequestContext, links: string[], most?: number) =>
  context.store.linked(linksOpenTo(ownerOf(context), links), most)

const partsUnder = (id: string, events: readonly RunEvent[]): SessionPart[] =>
  sessionPartsOf(events).map((part, index) => (index > 0 ? part : { ...part, file: { ...part.file, run: id } }))

/** Stores the runs as one, with the `added` parts. Which of its calls other runs repeat is then decided anew. */
async function rejoin(
  engine: Engine,
  stored: Found[],
  added: (parts: SessionPart[]) => SessionPart[],
): Promise<Joined[]> {
  const parts: SessionPart[] = []
  for (const { id } of stored) {
    const { events = [] } = (await loadRun(engine, id).catch(unlessGone)) ?? {}
    for (const event of events) if ('repeated' in event) event.repeated = undefined
    parts.push(...partsUnder(id, events))
  }
  const outcomes: Joined[] = []
  for (const joined of joinSessions(added(parts))) {
    const own = new Set(sessionFilesOf(joined.events).map(({ id }) => id))
    const absorbed = stored.filter(({ id, files }) => id !== joined.id && own.has(files[0]?.id ?? ''))
    const formerIds = [...new Set([...joined.formerIds, ...absorbed.map(({ id }) => id)])]
    const amends = stored.find(({ id }) => id === joined.id)?.head
    outcomes.push({ id: joined.id, outcome: await putRun(engine, { ...joined, formerIds, amends }), joined })
  }
  return outcomes
}

function isHeld(file: SessionFile, { files }: Found): boolean {
  const held = files.find(({ id }) => id === file.id)
  if (!held || (file.copy && !fileSupersedes(file, held))) return held !== undefined
  const known = new Set(files.flatMap(({ spawns }) => spawns.map(String)))
  return (
    held.revision === file.revision &&
    isDeepStrictEqual(held.total, file.total) &&
    file.spawns.every((spawn) => known.has(String(spawn)))
  )
}

/** Two resumptions may share a session's id. A sub-agent goes to the one that has it, or that names it. */
async function hostOf(engine: RequestContext, { id, parent }: SessionFile): Promise<Found | undefined> {
  if (parent === undefined) return undefined
  const hosts = await found(engine, await linked(engine, [holds(parent)]))
  const having = (has: (file: SessionFile) => boolean) => hosts.find(({ files }) => files.some(has))
  return having((file) => file.id === id) ?? having(({ spawns }) => spawns.some(([agent]) => agent === id)) ?? hosts[0]
}

/** Joins one session at a time. If another process adds to it meanwhile, the work is done again on top of that. */
function joining<T>(engine: Engine, work: () => Promise<T>): Promise<T> {
  const attempt = (left: number): Promise<T> =>
    work().catch((error: unknown) => {
      if (left > 1 && error instanceof ConflictError) return attempt(left - 1)
      throw error
    })
  return engine.queues.joinSession(attempt, MOST_TRIES)
}

/** Stores a coding agent's run, joined with what the store holds of its session: its parent, its earlier form, its sub-agents. */
export function storeSession(
  engine: RequestContext,
  run: ImportedRun,
  assignId: ReturnType<typeof newIdAssigner>,
): Promise<Joined> {
  let assigned: ReturnType<typeof assignId> | undefined
  return joining(engine, async () => {
    const { id, isOutgrown } = await (assigned ??= assignId(run))
    const parts = partsUnder(id, run.events).map((part) => ({ ...part, formerIds: run.formerIds }))
    const files = parts.map(({ file }) => file)
    const [lead] = files
    const host = lead && (await hostOf(engine, lead))
    const waiting = await linked(
      engine,
      files.map((file) => awaits(file.id)),
      MOST_SIDE_FILES,
    )
    const stored = await found(engine, [...new Set([host?.id ?? id, id, ...waiting])])
    const [only, ...others] = stored
    if (only && others.length === 0 && files.every((file) => isHeld(file, only)))
      return { id: only.id, outcome: 'unchanged', joined: only }

    const earlier = stored.flatMap((each) => each.files).find((file) => file.id === lead?.id)
    // A run that was stored before sessions were joined cannot be taken apart.
    if (isOutgrown && !earlier) return { id, outcome: 'unchanged', joined: run, isOutgrown }
    if (!only) return { id, outcome: await putRun(engine, { ...run, id }), joined: run }
    const [joined = { id, outcome: 'unchanged', joined: run }] = await rejoin(engine, stored, (known) => [
      ...known,
      ...parts,
    ])
    return { ...joined, isOutgrown: lead && earlier && !fileSupersedes(lead, earlier) }
  })
}

/** Puts a stored sub-agent under the call with the provider's id `call`, unless another file has named its call. */
export const storeSpawn = (
  engine: RequestContext,
  agentId: string,
  call: string,
): Promise<Pick<StoredImport, 'id' | 'outcome'>[]> =>
  joining(engine, async () => {
    const [host] = await found(engine, await linked(engine, [holds(agentId)]))
    if (!host) return []
    if (!call || host.files.some(({ spawns }) => spawns.some(([id]) => id === agentId)))
      return [{ id: host.id, outcome: 'unchanged' }]
    const withCall = ({ file, events }: SessionPart): SessionPart => ({
      file: file.id === agentId ? { ...file, spawns: [...file.spawns, [agentId, call]] } : file,
      events,
    })
    return (await rejoin(engine, [host], (parts) => parts.map(withCall))).map(({ id, outcome }) => ({ id, outcome }))
  })
