import { InputError } from '../../base/input-error'
import type { Language } from '../../export/code/language'
import { writeAgent } from '../../export/code/write-agent'
import { BUILTIN_CODE } from '../../samples/code/builtin-code'
import { addressOf } from '../../models/providers'
import { isStandIn, modelName } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import { isWindowTool } from '../../tools/window-tool'
import { liftSecrets } from '../../tools/config/lift-secrets'
import { redactorFor, type RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { previewSetup } from './preview-setup'

/** A secret that was written out in a command, an address or a header becomes a `${NAME}`. */
const withSecretsLifted = (scenario: Scenario, secrets: Record<string, string>): Scenario => ({
  ...scenario,
  servers: Object.fromEntries(
    Object.entries(scenario.servers).map(([name, server]) => [name, liftSecrets(name, server, secrets)]),
  ),
  tools: scenario.tools.map((tool) => {
    const { answer } = tool
    if (answer.kind !== 'http') return tool
    const lifted = liftSecrets(tool.name, { url: answer.url, headers: answer.headers }, secrets)
    return 'url' in lifted ? { ...tool, answer: { ...answer, url: lifted.url, headers: lifted.headers } } : tool
  }),
})

/**
 * A scenario as a program. It asks only the servers that are allowed for their tools, and the program names
 * any that it lacks. `reference` is the scenario's id or file.
 */
export async function agentCode(
  context: RequestContext,
  { scenario, language, reference }: { scenario: Scenario; language: Language; reference: string },
): Promise<string> {
  const { model } = scenario
  if (!isStandIn(model) && !(model.id && addressOf(model)))
    throw new InputError(`"${modelName(model)}" needs a model's id and an address. Choose them first.`)
  const gate = await openGate(context)
  const servers = Object.entries(scenario.servers)
  await Promise.allSettled(servers.map(async ([name, server]) => gate.server(name, server).tools()))
  const { system, catalog, problems, serverProblems } = await previewSetup(context, scenario)
  const problem = problems.find((each) => !serverProblems.includes(each))
  if (problem) throw new InputError(problem)

  const unlisted = Object.keys(scenario.servers).filter((name) => !catalog.some(({ source }) => source.server === name))
  const { value, removed } = redactorFor(context, [scenario]).redact({
    scenario: withSecretsLifted({ ...scenario, system: system.text }, {}),
    catalog: catalog.filter((tool) => !isWindowTool(tool)),
  })
  const leftOut = [
    ...unlisted.map((name) => `The tools of the MCP server "${name}", which listed none. Connect it, and ask again.`),
    ...(removed.length > 0 ? ['Secrets in the scenario: each is marked where it stood.'] : []),
  ]
  return writeAgent({ ...value, language, reference, leftOut, samples: BUILTIN_CODE })
}
