import { replayRun } from '../../engine/turns/replay-run'
import { cancelRun, loadRun } from '../../engine/runs/runs'
import { findScenario } from '../../engine/setup/scenarios'
import { continueRun, followUp, forkAt, pauseRun, startRun } from '../../engine/turns/turns'
import { answerServer } from '../../engine/turns/server-requests'
import { accepted, type Handlers } from '../handler'
import type { TURN_ROUTES } from '../routes/turns'

export const handlers: Handlers<typeof TURN_ROUTES> = {
  'POST /api/runs': async ({ context, body: { scenario, message, debug } }) =>
    accepted(await startRun(context, await findScenario(context, scenario ?? {}), message, debug)),
  'POST /api/runs/{id}/turns': async ({ context, params, body: { debug, ...turn } }) =>
    accepted(await followUp(context, params.id, turn, debug)),
  'POST /api/runs/{id}/actions': async ({ context, params, body: { action, model, debug } }) =>
    accepted(await continueRun(context, params.id, { action, model, via: 'browser' }, debug)),
  'POST /api/runs/{id}/answers': ({ context, params, body }) => answerServer(context, params.id, body.seq, body.answer),
  'POST /api/runs/{id}/forks': async ({ context, params, body: { debug, ...fork } }) =>
    accepted(await forkAt(context, params.id, fork, debug)),
  'POST /api/runs/{id}/pause': ({ context, params }) => pauseRun(context, params.id),
  'POST /api/runs/{id}/cancel': ({ context, params }) => cancelRun(context, params.id),
  'POST /api/runs/{id}/replay': async ({ context, params, body }) =>
    replayRun(await loadRun(context, params.id), body.scenario),
}
