import stringify from 'safe-stable-stringify'
import YAML from 'yaml'
import { InputError, messageOf } from '../text/input-error'
import { parseWith } from '../text/parse-with'
import { Scenario } from '../trace/setup/scenario'

export const MAX_SCENARIO_CHARS = 20_000_000

function parseYaml(text: string, label: string): unknown {
  try {
    // A key with nothing after it is a setting left out.
    const data: unknown = YAML.parse(text.replace(/^\uFEFF/, ''), { logLevel: 'error', merge: true })
    const isMap = typeof data === 'object' && data !== null && !Array.isArray(data)
    // An alias may point at its own parent, which no later step could finish with.
    JSON.stringify(data)
    return isMap ? Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null)) : data
  } catch (error) {
    throw new InputError(`${label} is not valid YAML or JSON: ${messageOf(error).split('\n')[0]?.replace(/:$/, '.')}`)
  }
}

/** Reads a scenario from YAML or JSON. It starts nothing and calls nothing. */
export function readScenario(text: string, label: string): Scenario {
  if (text.length > MAX_SCENARIO_CHARS)
    throw new InputError(`${label} is larger than the 20 MB that a scenario may be.`)
  const data = parseYaml(text, label)
  if (data === null) throw new InputError(`${label} is empty. A scenario needs at least one setting, such as "name".`)
  return parseWith(Scenario, data, label)
}

/** YAML with the settings that are at their defaults left out. */
export function writeScenario(scenario: Scenario): string {
  const defaults: Record<string, unknown> = Scenario.parse({})
  const kept = Object.entries(Scenario.parse(scenario)).filter(
    ([key, value]) => key === 'version' || stringify(value) !== stringify(defaults[key]),
  )
  const tidy = JSON.stringify(Object.fromEntries(kept))
  return YAML.stringify(JSON.parse(tidy), { lineWidth: 110 })
}
