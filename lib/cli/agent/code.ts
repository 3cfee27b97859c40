import { requestContext, withEngine } from '../../engine/engine'
import { agentCode } from '../../engine/setup/agent-code'
import { type Language, PROGRAMS } from '../../export/code/language'
import { agreeTo, loadScenario } from '../run'
import { applyFlags, type ScenarioFlags } from '../scenario-flags'
import type { Printed } from '../terminal/printed'

interface CodeFlags extends ScenarioFlags {
  language: Language
  trust?: boolean
}

export const code = (reference: string, flags: CodeFlags): Promise<Printed> =>
  withEngine(async (engine) => {
    const { language } = flags
    const { scenario, access } = await applyFlags(await loadScenario(engine, reference), flags)
    // Only its servers are started, to list their tools.
    await agreeTo(
      { ...scenario, tools: [], model: { provider: 'scripted', id: '' }, cheaper: undefined },
      access,
      flags.trust,
    )
    const text = await agentCode(requestContext(engine, access), { scenario, language, reference })
    return { json: { language, file: PROGRAMS[language].file, code: text }, text: text.trimEnd() }
  })
