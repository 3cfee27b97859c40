import { Scenario } from '../trace/setup/scenario'
import { codingAgent } from './samples/coding-agent'
import { descriptions } from './samples/descriptions'
import { fatVsSliced } from './samples/fat-vs-sliced'
import { mcp } from './samples/mcp'
import { payments } from './samples/payments'
import { refund } from './samples/refund'
import { retries } from './samples/retries'
import { roundTrip } from './samples/round-trip'
import { runaway } from './samples/runaway'
import { threeRings } from './samples/three-rings'
import { toolContract } from './samples/tool-contract'
import { tripCost } from './samples/trip-cost'
import { whoRunsIt } from './samples/who-runs-it'
import { whoseData } from './samples/whose-data'

const blank = { name: 'Blank', description: 'No prompt and no tools. Choose a model and add your own.' }

/** The scenarios that exist for a lesson, which pickers keep apart from the rest. */
export const LESSON_SCENARIOS = {
  'round-trip': roundTrip,
  'tool-contract': toolContract,
  descriptions,
  mcp,
  'whose-data': whoseData,
  runaway,
  'three-rings': threeRings,
  refund,
  'coding-agent': codingAgent,
  'fat-vs-sliced': fatVsSliced,
  retries,
  'who-runs-it': whoRunsIt,
}

export const BUILTIN_SCENARIOS: ReadonlyMap<string, Scenario> = new Map(
  Object.entries({ 'trip-cost': tripCost, payments, blank, ...LESSON_SCENARIOS }).map(([id, scenario]) => [
    id,
    Scenario.parse(scenario),
  ]),
)
