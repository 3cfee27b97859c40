import { Scenario } from '../scenario/scenario'
import { codingAgent } from './scenarios/coding-agent'
import { descriptions } from './scenarios/descriptions'
import { fatVsSliced } from './scenarios/fat-vs-sliced'
import { mcpSample } from './scenarios/mcp'
import { payments } from './scenarios/payments'
import { refund } from './scenarios/refund'
import { retries } from './scenarios/retries'
import { roundTrip } from './scenarios/round-trip'
import { runaway } from './scenarios/runaway'
import { threeRings } from './scenarios/three-rings'
import { toolContract } from './scenarios/tool-contract'
import { tripCost } from './scenarios/trip-cost'
import { whoRunsIt } from './scenarios/who-runs-it'
import { whoseData } from './scenarios/whose-data'
import { yourAgent } from './scenarios/your-agent'

const blank = { name: 'Blank', description: 'No prompt and no tools. Choose a model and add your own.' }

/** The scenarios that exist for a lesson, which pickers keep apart from the rest. */
export const LESSON_SCENARIOS = {
  'round-trip': roundTrip,
  'tool-contract': toolContract,
  descriptions,
  mcp: mcpSample,
  'whose-data': whoseData,
  runaway,
  'three-rings': threeRings,
  refund,
  'coding-agent': codingAgent,
  'fat-vs-sliced': fatVsSliced,
  retries,
  'who-runs-it': whoRunsIt,
  'your-agent': yourAgent,
}

export const BUILTIN_SCENARIOS: ReadonlyMap<string, Scenario> = new Map(
  Object.entries({ 'trip-cost': tripCost, payments, blank, ...LESSON_SCENARIOS }).map(([id, scenario]) => [
    id,
    Scenario.parse(scenario),
  ]),
)
