import { InputError } from '../../base/input-error'
import { sumOf } from '../../base/sum'
import { createMcpPool, type McpPool, type McpPoolOptions } from './pool'

const IDLE_MS = 10 * 60_000
const SWEEP_MS = 60_000
const MOST_OWN_PROGRAMS = 6
const MOST_PROGRAMS = 100

/** Of every project, since they share the machine. */
const everyPool = new Set<McpPool>()

function admitProgram(own: McpPool): void {
  if (own.programs() >= MOST_OWN_PROGRAMS)
    throw new InputError(
      `You have ${MOST_OWN_PROGRAMS} MCP programs running, which is the most. Disconnect one on the Tools page.`,
    )
  const most = Number(process.env.TURNSCOPE_MAX_PROGRAMS) || MOST_PROGRAMS
  if (sumOf([...everyPool], (pool) => pool.programs()) >= most)
    throw new InputError(
      `The server is running ${most} MCP programs, which is the most. Try again later, or ask an admin to raise TURNSCOPE_MAX_PROGRAMS.`,
    )
}

export type PersonalPools = ReturnType<typeof personalPools>

/** A pool for each person, so that no program, session or token is shared. */
export function personalPools(options: McpPoolOptions) {
  const pools = new Map<string, McpPool>()
  let sweep: NodeJS.Timeout | undefined
  const stopIdle = () => pools.forEach((pool) => void pool.stopIdle(Date.now() - IDLE_MS))
  return {
    of(person: string): McpPool {
      const pool: McpPool = pools.get(person) ?? createMcpPool({ ...options, admitProgram: () => admitProgram(pool) })
      pools.set(person, pool)
      everyPool.add(pool)
      sweep ??= setInterval(stopIdle, SWEEP_MS).unref()
      return pool
    },
    async close(): Promise<void> {
      clearInterval(sweep)
      for (const pool of pools.values()) everyPool.delete(pool)
      await Promise.all([...pools.values()].map((pool) => pool.close()))
    },
  }
}
