import { z } from 'zod'
import { Debug } from '../../loop/debug'
import { Action, ForkEdits, PersonAnswer } from '../../loop/interventions'
import { ModelChoice } from '../../scenario/model-schema'
import { Scenario } from '../../scenario/scenario'
import { Access } from '../../engine/access-schema'
import { Replay } from '../../engine/answer-schemas'
import { ACCEPTED, ById, Done, type RouteTable } from '../route-spec'

const turn = { access: Access, debug: Debug }

export const TURN_ROUTES = {
  'POST /api/runs': {
    summary: "Starts a run with a message. `scenario` is a scenario's id, or a whole scenario",
    role: 'learner',
    body: z.strictObject({ scenario: z.unknown().optional(), message: z.string(), ...turn }),
    ...ACCEPTED,
  },
  'POST /api/runs/{id}/turns': {
    summary: 'Adds a turn to a run, optionally under an edited scenario',
    role: 'learner',
    params: ById,
    body: z.strictObject({ message: z.string(), scenario: Scenario.optional(), ...turn }),
    ...ACCEPTED,
  },
  'POST /api/runs/{id}/actions': {
    summary: 'Continues a paused or stopped turn: decides an approval, answers for a tool or the model, or resumes',
    role: 'learner',
    params: ById,
    body: z.strictObject({ action: Action, model: ModelChoice.optional(), ...turn }),
    ...ACCEPTED,
  },
  'POST /api/runs/{id}/answers': {
    summary: 'Answers what an MCP server asked during a call, at the `call-asked` event whose `seq` is given',
    role: 'learner',
    params: ById,
    body: z.strictObject({ seq: z.int(), answer: PersonAnswer, access: Access }),
    answer: Done,
  },
  'POST /api/runs/{id}/forks': {
    summary: 'Starts a copy of a run from the event whose `seq` is `step`, with an edit or another scenario',
    role: 'learner',
    params: ById,
    body: z.strictObject({
      step: z.int().nonnegative(),
      edits: ForkEdits.default({}),
      scenario: Scenario.optional(),
      ...turn,
    }),
    ...ACCEPTED,
  },
  'POST /api/runs/{id}/pause': {
    summary: 'Pauses a turn after the step under way',
    role: 'learner',
    params: ById,
    answer: Done,
  },
  'POST /api/runs/{id}/cancel': {
    summary: 'Stops the turn that is running',
    role: 'learner',
    params: ById,
    answer: Done,
  },
  'POST /api/runs/{id}/replay': {
    summary: "Runs the loop again on a run's recorded replies and results, and gives the first step that differs",
    role: 'learner',
    params: ById,
    body: z.strictObject({ scenario: Scenario.optional() }),
    answer: Replay,
    worker: 'reading',
  },
} satisfies RouteTable
