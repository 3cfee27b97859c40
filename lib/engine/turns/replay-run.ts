import { checkNames, setupOf } from '../../loop/begin-run'
import { type Replay, replay } from '../../loop/replay'
import { catalogOf } from '../../tools/catalog'
import { contractOf } from '../../tools/defined-tool'
import { isWindowTool } from '../../tools/window-tool'
import type { Run } from '../../trace/run'
import type { Scenario } from '../../scenario/scenario'
import type { Setup } from '../../scenario/setup'
import type { ToolContract } from '../../scenario/tool'
import { localTools } from './open-scenario'

/** No server is started, so its tools and instructions are as they were recorded, as is `read_result`. The models are the recorded ones, whose replies we have. */
function setupUnder(scenario: Scenario, local: ToolContract[], { system, catalog, model, cheaper }: Setup): Setup {
  const isLocal = ({ source }: ToolContract) => local.some((tool) => tool.source.server === source.server)
  const served = catalog.flatMap((tool) =>
    tool.source.server === undefined || isLocal(tool) ? [] : { ...tool, name: tool.source.name },
  )
  const contracts = catalogOf([...local, ...served], scenario)
  checkNames(scenario, contracts)
  const recorded = { reader: catalog.find(isWindowTool), instructions: system.instructions }
  return { ...setupOf(scenario, contracts, 0, recorded), model, cheaper }
}

export async function replayRun(run: Run, scenario?: Scenario): Promise<Replay> {
  if (!scenario) return replay(run)
  const tools = await localTools(scenario, (tool) => ({ contract: contractOf(tool) }))
  const local = tools.map((tool) => tool.contract)
  return replay(run, (recorded) => setupUnder(scenario, local, recorded))
}
