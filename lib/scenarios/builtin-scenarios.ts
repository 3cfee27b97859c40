import { Scenario } from '../trace/setup/scenario'
import { payments } from './samples/payments'
import { tripCost } from './samples/trip-cost'

const blank = { name: 'Blank', description: 'No prompt and no tools. Choose a model and add your own.' }

export const BUILTIN_SCENARIOS: ReadonlyMap<string, Scenario> = new Map(
  Object.entries({ 'trip-cost': tripCost, payments, blank }).map(([id, scenario]) => [id, Scenario.parse(scenario)]),
)
