import pLimit, { type LimitFunction } from 'p-limit'
import manifest from '../../package.json'
import type { Loop } from '../loop/loop'
import { DEFAULT_PROJECT, openStorage, type Storage } from '../store/storage'
import type { Store } from '../store/store'
import { type PersonalPools, personalPools } from '../tools/mcp/personal-pools'
import { createMcpPool, type McpPool } from '../tools/mcp/pool'
import { openHome } from './home'
import type { Launcher } from './experiments/launcher'
import { openPeers } from './peers/peers'
import { openRunning, type Running } from './peers/running'
import { loadPrices } from './prices/load-prices'
import type { Meter } from '../experiments/budget'
import { type Redactor, redactorOf } from '../redaction/secrets'
import type { Scenario } from '../scenario/scenario'
import { scenarioReferences } from '../tools/config/secret-references'
import { type Access, environmentKeys, ownVariable } from './access'
import type { Caller } from './team/caller'

/** What the use cases of one project share within one process. */
export interface Engine extends Running {
  storage: Storage
  /** Its id. */
  project: string
  store: Store
  /** In a request to a team server, the caller's own of `pools`. */
  pool: McpPool
  pools: PersonalPools
  /** Each runs one piece of its work at a time, because that work reads what is stored and writes it back. */
  queues: Record<'admit' | 'build' | 'joinSession' | 'recount' | 'rollups' | 'pricing', LimitFunction>
  /** Where the background work on received spans stands. */
  ingest: { resumed?: Promise<void>; isBuilding: boolean; lastArrival: number }
  /** Aborted by `close`, for work that no request waits for. */
  closing: AbortSignal
  /** Marks running turns as interrupted, and lets go of servers. */
  close(): Promise<void>
}

export async function projectEngine(storage: Storage, project: string): Promise<Engine> {
  const store = await storage.project(project)
  await loadPrices(store)
  const serving = { cwd: process.env.TURNSCOPE_CWD, version: manifest.version }
  const pool = createMcpPool(serving)
  const pools = personalPools(serving)
  const running = openRunning(openPeers(storage.isShared ? storage : undefined, project))
  const closer = new AbortController()
  return {
    storage,
    project,
    store,
    pool,
    pools,
    ...running,
    queues: {
      admit: pLimit(1),
      build: pLimit(1),
      joinSession: pLimit(1),
      recount: pLimit(1),
      rollups: pLimit(1),
      pricing: pLimit(1),
    },
    ingest: { isBuilding: false, lastArrival: 0 },
    closing: closer.signal,
    async close() {
      closer.abort()
      const work = [...running.experiments.values(), ...running.live.values()]
      for (const { controller } of work) controller.abort('interrupted')
      await Promise.allSettled(work.map(({ done }) => done))
      running.peers.close()
      await Promise.all([pool.close(), pools.close()])
    },
  }
}

/** The default project, with a storage of its own that closes with it: that of the environment, or else of `folder`. */
export async function openEngine(folder?: string): Promise<Engine> {
  const storage = await (folder === undefined ? openHome() : openStorage(folder))
  const engine = await projectEngine(storage, DEFAULT_PROJECT)
  return { ...engine, close: () => engine.close().finally(() => storage.close()) }
}

/** The engine as one request or command uses it. It is built once, where the request comes in, and passed down. */
export interface RequestContext extends Engine {
  /** Absent where there is one person and one project. */
  caller?: Caller
  /** The person's keys, and what they have agreed to. */
  access: Access
  redactor: Redactor
  /** What has been read for this request from a team server's environment. The redactor removes it. */
  serverSecrets: Set<string>
  /** Set for an experiment's attempt, whose model calls all pass through it. */
  meter?: Meter
  /** Answers what servers ask during calls. Without it, they wait for an answer from the browser. */
  ask?: Loop['ask']
  /** Set by a way in that may start an experiment. It is loaded only if that runs a program. */
  launcher?: () => Promise<Launcher>
}

/**
 * The one place where secrets are gathered: the person's, the environment's and those of connected servers. `edgeSecrets`
 * are any that only the way in knows.
 */
export function requestContext(
  engine: Engine,
  access: Access = { keys: {}, secrets: {}, agreed: [] },
  edgeSecrets: () => string[] = () => [],
  caller?: Caller,
): RequestContext {
  const given = [...Object.values(access.keys), ...Object.values(access.secrets), ...environmentKeys()]
  const pool = caller ? engine.pools.of(caller.person.id) : engine.pool
  const serverSecrets = new Set<string>()
  const redactor = redactorOf(() => [...given, ...serverSecrets, ...edgeSecrets(), ...pool.secretValues()])
  return { ...engine, caller, pool, access, serverSecrets, redactor }
}

/** The request's redactor, which also removes the environment variables that these scenarios name as `${NAME}`. */
export function redactorFor(context: RequestContext, scenarios: Pick<Scenario, 'servers' | 'tools'>[]): Redactor {
  const named = [...new Set(scenarios.flatMap(scenarioReferences))].flatMap((name) => ownVariable(context, name) ?? [])
  return redactorOf(() => [...context.redactor.keys(), ...named])
}

/** Opens the data folder for one command, and leaves no server or lease behind. */
export async function withEngine<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await openEngine()
  try {
    return await work(engine)
  } finally {
    await engine.close()
  }
}
