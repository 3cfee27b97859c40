import { existsSync } from 'node:fs'
import stringify from 'safe-stable-stringify'
import { summaryOf } from '../cost/summary'
import { outsideUses } from '../tools/outside-uses'
import type { Access } from '../engine/access'
import { type Engine, requestContext, type RequestContext, withEngine } from '../engine/engine'
import { cancelRun, loadRun } from '../engine/runs/runs'
import { findScenario } from '../engine/setup/scenarios'
import { continueRun, followUp, type Started, startRun } from '../engine/turns/turns'
import { formatCount, preview } from '../base/format'
import { InputError } from '../base/input-error'
import { isPath } from '../base/is-path'
import type { Run } from '../trace/run'
import type { Scenario } from '../scenario/scenario'
import { limitsOf } from '../scenario/setup'
import { askAtPause, confirm, hasTerminal } from './terminal/ask'
import { askForServer } from './terminal/ask-for-server'
import { noticeWords } from '../trace/words/notice-words'
import { describeRun } from './terminal/describe-run'
import { note, type Printed } from './terminal/printed'
import { readTextFile } from './files/read-text-file'
import { applyFlags, type ScenarioFlags } from './scenario-flags'
import { type VariantFlags, variantFrom } from './variant-flags'
import { withBuiltins } from '../samples/with-builtins'
import { withVariant } from '../variants/with-variant'
import { waitWithSignals } from './terminal/wait-with-signals'
import { annotateRuns } from '../engine/runs/annotate'
import type { RunLabels } from '../trace/labels/labels'

interface RunFlags extends ScenarioFlags, VariantFlags {
  message?: string
  continue?: string
  label?: RunLabels
  trust?: boolean
  json?: boolean
  approve?: 'all' | 'none'
}

export async function loadScenario(engine: Engine, name: string | undefined): Promise<Scenario> {
  if (name === undefined || !(isPath(name) || existsSync(name))) return findScenario(engine, name ?? {})
  const { readScenario } = await import('../scenario/scenario-file')
  return readScenario(await readTextFile(name), name)
}

export const agreeTo = (scenario: Scenario, access: Access, trust?: boolean): Promise<void> =>
  agreeToUses(outsideUses(scenario), 'This scenario', access, trust)

export async function agreeToUses(all: string[], subject: string, access: Access, trust = false): Promise<void> {
  const uses = all.filter((use) => !access.agreed.includes(use))
  if (uses.length > 0 && !trust) {
    note(`${subject} would:\n${uses.map((use) => `- ${use}`).join('\n')}`)
    const agreed = hasTerminal() && (await confirm('Allow that?'))
    if (!agreed) throw new InputError('Nothing was run. Pass --trust to agree to the commands and addresses above.')
  }
  access.agreed.push(...uses)
}

/** Prints retries and failures as they happen, and on a terminal every call. */
function progressOf({ events, calls }: Run): () => void {
  let seen = events.length
  return () => {
    for (const event of events.slice(seen)) {
      if (event.type === 'model-failed' && event.retryInMs !== undefined)
        note(`Retrying: ${preview(event.error.message, 200)}`)
      if (event.type === 'call-reported' && process.stderr.isTTY)
        note(`${calls.get(event.call)?.request.name}: ${preview(noticeWords(event.notice), 200)}`)
      if (event.type === 'call-observed' && process.stderr.isTTY)
        note(`${calls.get(event.call)?.request.name}: ${event.outcome}`)
    }
    seen = events.length
  }
}

/** Waits for a turn, answering its pauses. Ctrl+C cancels it. */
async function follow(context: RequestContext, first: Started, { approve }: RunFlags): Promise<Run> {
  const { id } = first

  for (let { run, done } = first; ;) {
    context.changes.removeAllListeners(id).on(id, progressOf(run))
    await waitWithSignals(done, () => context.live.get(id)?.controller)

    if (!run.paused) return run
    const action = await askAtPause(run, run.paused, approve)
    if (!action) return cancelRun(context, id).then(() => loadRun(context, id))
    ;({ run, done } = await continueRun(context, id, { action, via: 'terminal' }))
  }
}

async function start(engine: Engine, name: string | undefined, flags: RunFlags): Promise<[Started, RequestContext]> {
  const { continue: id, trust } = flags
  const stored = id === undefined ? undefined : { id, run: await loadRun(engine, id) }
  const base = stored && name === undefined ? stored.run.main.setup.scenario : await loadScenario(engine, name)
  const { scenario: flagged, access } = await applyFlags(base, flags)
  const variant = flags.variant === undefined ? undefined : await variantFrom(flags, 'loop')
  const scenario = variant ? withBuiltins(withVariant(flagged, variant), variant.tools) : flagged
  const message = flags.message ?? (stored ? undefined : scenario.samples[0])
  if (stored && message === undefined && stringify(scenario) !== stringify(stored.run.main.setup.scenario))
    throw new InputError(
      'A turn goes on with the set-up that it began with. Add --message for a new turn under the changed one, or drop the changes.',
    )
  await agreeTo(scenario, access, trust)
  const context = requestContext(engine, access)
  context.ask = askForServer(context, flags.approve)

  if (message !== undefined)
    return [
      await (stored ? followUp(context, stored.id, { message, scenario }) : startRun(context, scenario, message)),
      context,
    ]
  if (!stored)
    throw new InputError('There is nothing to send. Pass --message TEXT, or name a scenario such as trip-cost.')
  if (stored.run.paused) return [{ ...stored, done: Promise.resolve() }, context]
  return [await continueRun(context, stored.id, { action: { type: 'resume' }, via: 'terminal' }), context]
}

export const run = (name: string | undefined, flags: RunFlags): Promise<Printed> =>
  withEngine(async (engine) => {
    const [started, context] = await start(engine, name, flags)
    await annotateRuns(context, [started.id], { labels: flags.label })
    const { unpriced, tokens } = limitsOf(started.run.main.setup)
    if (unpriced)
      note(
        `This model has no known price, so the cost cap cannot apply.${tokens ? ` Tokens are capped at ${formatCount(tokens)}.` : ''}`,
      )

    const { scenario, catalog } = started.run.main.setup
    for (const argument of scenario.identityArgs)
      if (!catalog.some((tool) => Object.hasOwn(tool.identity, argument)))
        note(`No tool has an argument named "${argument}", so naming it as the identity protects nothing.`)

    const ended = await follow(context, started, flags)
    ended.annotations = await engine.store.annotations(started.id)
    const summary = summaryOf(started.id, ended)
    const said = ended.main.turns.at(-1)?.stopped?.message
    if (said && flags.json) note(said)
    return { json: summary, text: describeRun(summary, ended), status: summary.stopReason === 'answered' ? 0 : 1 }
  })
