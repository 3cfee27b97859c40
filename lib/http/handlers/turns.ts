import { replayRun } from '../../engine/turns/replay-run'
import { cancelRun, loadRun } from '../../engine/runs/runs'
import { findScenario } from '../../engine/setup/scenarios'
import { continueRun, followUp, forkAt, pauseRun, startRun } from '../../engine/turns/turns'
import { accepted, type Handlers } from '../handler'
import type { TURN_ROUTES } from '../routes/turns'

export const handlers: Handlers<typeof TURN_ROUTES> = {
  'POST /api/runs': async ({ engine, body: { scenario, message, access, debug } }) =>
    accepted(await startRun(engine, await findScenario(engine, scenario ?? {}), message, access, debug)),
  'POST /api/runs/{id}/turns': async ({ engine, params, body: { access, debug, ...turn } }) =>
    accepted(await followUp(engine, params.id, turn, access, debug)),
  'POST /api/runs/{id}/actions': async ({ engine, params, body: { action, model, access, debug } }) =>
    accepted(await continueRun(engine, params.id, { action, model, via: 'browser' }, access, debug)),
  'POST /api/runs/{id}/forks': async ({ engine, params, body: { access, debug, ...fork } }) =>
    accepted(await forkAt(engine, params.id, fork, access, debug)),
  'POST /api/runs/{id}/pause': ({ engine, params }) => pauseRun(engine, params.id),
  'POST /api/runs/{id}/cancel': ({ engine, params }) => cancelRun(engine, params.id),
  'POST /api/runs/{id}/replay': async ({ engine, params, body }) =>
    replayRun(await loadRun(engine, params.id), body.scenario),
}
