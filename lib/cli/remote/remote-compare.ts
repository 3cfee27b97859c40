import { z } from 'zod'
import { InputError } from '../../base/input-error'
import { ExperimentUpdate, SentSpec } from '../../engine/remote/experiment-update'
import { ScenarioEntry } from '../../engine/setup/scenarios'
import { Task } from '../../experiments/compare/design'
import { ExperimentHead } from '../../experiments/experiment-schema'
import { Scenario } from '../../scenario/scenario'
import { type CompareFlags, compareWith } from '../experiments/compare'
import { note, type Printed } from '../terminal/printed'
import { askServer, ServerDownError, unlessDown } from './ask-server'
import { openRemoteEngine, type RemoteEngine } from './remote-engine'

/** The project's saved scenarios stand in for this machine's. */
async function pullScenarios({ server, unwatched }: RemoteEngine): Promise<void> {
  const answer = z.object({ scenarios: z.array(ScenarioEntry) })
  const { scenarios } = await askServer(server, { route: 'GET /api/scenarios', answer })
  for (const { id, builtin, scenario } of scenarios)
    if (!builtin) await unwatched.documents.put({ kind: 'scenario', id, body: scenario })
}

/** Copies an experiment into the spool, for it to go on here. */
async function pullExperiment({ server, unwatched: { experiments }, caughtUp }: RemoteEngine, id: string) {
  await caughtUp
  const route = `GET /api/experiments/${encodeURIComponent(id)}`
  const stored = await askServer(server, { route, answer: ExperimentHead.loose() })
  if (stored.sentBy?.id !== (server.person?.id ?? ''))
    throw new InputError(
      `Experiment ${id} ran on ${stored.sentBy ? `${stored.sentBy.name}’s machine` : 'the server'}, and goes on only there.`,
    )
  if (!stored.stop)
    throw new InputError(`Experiment ${id} is already running. If its process has just died, try again in ten seconds.`)
  const head = { ...ExperimentHead.parse(stored), sentBy: undefined }
  await experiments.add(id, head, SentSpec.parse(stored.spec), { owner: '', until: 0 })
  for (const attempt of ExperimentUpdate.shape.attempts.parse(stored.trials)) await experiments.addAttempt(id, attempt)
}

/** Runs an experiment here, and stores it on the server. */
export async function compareOnServer(name: string | undefined, flags: CompareFlags): Promise<Printed> {
  const engine = await openRemoteEngine()
  const { server } = engine
  const answer = z.object({ scenario: Scenario, tasks: z.array(Task) })
  const tasksOf: CompareFlags['tasksOf'] = (_, runs, scenario) =>
    askServer(server, { route: 'POST /api/experiments/compare/tasks', answer }, { runs, scenario })
  try {
    // An experiment that names none of them can run while the server is down.
    await pullScenarios(engine).catch(unlessDown)
    const id = flags.more ?? flags.resume
    if (id !== undefined) await pullExperiment(engine, id)
    const printed = await compareWith(engine, name, { ...flags, tasksOf })
    for (const { head } of await engine.store.experiments.rows<ExperimentHead>())
      note(`See it at ${server.linkTo(`/experiments?id=${head.id}`)}`)
    return printed
  } catch (error) {
    throw error instanceof ServerDownError ? new InputError(error.message) : error
  } finally {
    await engine.close()
  }
}
