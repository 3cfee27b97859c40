import { setTimeout as delay } from 'node:timers/promises'
import { checkNames, setupOf } from '../../loop/begin-run'
import { InputError } from '../../base/input-error'
import { catalogOf, checkOverrides } from '../../tools/catalog'
import { instructionsOf } from '../../tools/mcp/instructions'
import type { Tool } from '../../tools/tool'
import { isAddedTool, isSearchTool } from '../../scenario/deferral'
import type { Scenario } from '../../scenario/scenario'
import { allowedTools, type Setup } from '../../scenario/setup'
import type { CountedTool, McpServer } from '../../scenario/tool'
import { localTools } from '../turns/open-scenario'
import { redactorFor, type RequestContext } from '../engine'
import type { Gate } from '../gate/gate'
import { openGate } from '../gate/open-gate'

/** A slow server goes on connecting, and does not hold up the rest of the answer. */
const PATIENCE_MS = 1000

export interface PreviewedTool extends CountedTool {
  /** What its source says, where an override words it otherwise. */
  original?: Pick<CountedTool, 'description' | 'parameters'>
}

export interface SetupPreview extends Omit<Setup, 'scenario'> {
  catalog: PreviewedTool[]
  /** What the model is sent in place of the deferred tools. */
  search?: CountedTool
  /** Why a turn could not start as things stand. A server that is not connected leaves its tools out of the catalog. */
  problems: string[]
  /** Those of the problems that are a server's. */
  serverProblems: string[]
  /** A server is still connecting, so ask again. */
  pending: boolean
  /** The `${NAME}` references that have no value. */
  missingSecrets: string[]
}

/** Undefined while the server is connecting. */
async function servedTools({ pool }: RequestContext, gate: Gate, name: string, server: McpServer) {
  const opened = gate.server(name, server)
  const { error, tools } = pool.status(name, server)
  // Every keystroke asks for a preview. A server that has never worked is tried again by Connect, or by a turn.
  if (error !== null && tools.length === 0) throw new InputError(error)
  return Promise.race([opened.tools(), delay(PATIENCE_MS, undefined, { ref: false })])
}

async function noting<T>(problems: string[], work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return void problems.push(error.message)
  }
}

/** What a turn would be given. It connects only to servers that are allowed already. */
export async function previewSetup(context: RequestContext, written: Scenario): Promise<SetupPreview> {
  const gate = await openGate(context)
  const scenario = gate.signedIn(written)
  const serverProblems: string[] = []
  let pending = false
  const served = Object.entries(scenario.servers).map(([name, server]) =>
    noting(serverProblems, async (): Promise<Tool[]> => {
      const tools = await servedTools(context, gate, name, server)
      if (tools) return tools
      pending = true
      throw new InputError(`MCP server "${name}" is still connecting.`)
    }),
  )
  const remote = await Promise.all(served)
  const problems = [...serverProblems]
  const local = await noting(problems, () => localTools(scenario, gate.tool))
  const given = [local, ...remote].flatMap((tools = []) => tools.map((tool) => tool.contract))
  const contracts = (await noting(problems, () => catalogOf(given, scenario))) ?? []
  if (problems.length === 0)
    for (const check of [checkNames, checkOverrides]) await noting(problems, () => check(scenario, contracts))

  const instructions = instructionsOf(context.pool, scenario)
  const { scenario: _, ...setup } = setupOf(scenario, contracts, Date.now(), { instructions })
  // The loop's own tools cannot be edited, called by hand or exported.
  const added = setup.catalog.filter(isAddedTool)
  const search = allowedTools(setup).find(isSearchTool)
  const allowlist = setup.allowlist.filter((name) => !added.some((tool) => tool.name === name))
  const catalog = setup.catalog
    .filter((tool) => !added.includes(tool))
    .map((tool, index): PreviewedTool => {
      const { description, parameters } = given[index] ?? tool
      const isReworded = description !== tool.description || parameters !== tool.parameters
      return isReworded ? { ...tool, original: { description, parameters } } : tool
    })
  const missingSecrets = gate.missingSecrets(scenario)
  const preview = { ...setup, catalog, allowlist, search, problems, serverProblems, pending, missingSecrets }
  return redactorFor(context, [scenario]).redact(preview, { shapes: false }).value
}
