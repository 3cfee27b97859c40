import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { InputError } from '../../base/input-error'
import { countTokens } from '../../cost/count-tokens'
import { summaryOf } from '../../cost/summary'
import { type Engine, openEngine, requestContext } from '../../engine/engine'
import { loadPricesIfAny } from '../../engine/prices/load-prices'
import { loadRun } from '../../engine/runs/runs'
import { followUp, type Started, startRun } from '../../engine/turns/turns'
import { addressOf, takesCacheMarks, wireOf } from '../../models/providers'
import { openRecorder } from '../../proxy/recording/recorder'
import { startProxy } from '../../proxy/start-proxy'
import { openVariantLayer } from '../../proxy/variant/variant-layer'
import { eachVendor } from '../../proxy/vendors'
import { isStandIn, modelName } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import { outsideUses } from '../../tools/outside-uses'
import { applyFlags } from '../scenario-flags'
import { note, type Printed, table } from '../terminal/printed'
import { cachingCheck, type Check, type Played, proxyCheck, toolCallCheck, usageCheck } from './checks'
import { newProbe, QUESTION, TOOL } from './probe'

/** The person named the model and its address, and the scenario reaches nothing else. */
const contextFor = (engine: Engine, scenario: Scenario) =>
  requestContext(engine, { keys: {}, secrets: {}, agreed: outsideUses(scenario) })

async function played(starting: Promise<Started>): Promise<Played> {
  const { id, run, done } = await starting
  await done
  return { run, summary: summaryOf(id, run) }
}

/** The same turn, with our loop as the client of a proxy that records it and slices its result. */
async function throughProxy(engine: Engine, scenario: Scenario, code: string): Promise<Check> {
  const { model } = scenario
  const recorder = openRecorder(requestContext(engine))
  const layers = [openVariantLayer({ policy: [`${TOOL}=pick:code`] }).layer, recorder.layer]
  const proxy = await startProxy({ upstreams: eachVendor(() => addressOf(model) ?? ''), layers })
  const wire = wireOf(model)
  const baseUrl = proxy.urls[wire === 'anthropic' ? wire : wire === 'gemini' ? 'google' : 'openai']
  const proxied = { ...scenario, model: { ...model, baseUrl } }
  const client = await played(startRun(contextFor(engine, proxied), proxied, QUESTION)).finally(proxy.close)
  const recorded = await Promise.all(
    (await recorder.close()).map(async (id) => summaryOf(id, await loadRun(engine, id))),
  )
  return proxyCheck(client, recorded, code)
}

async function checkModel(engine: Engine, name: string, baseUrl: string | undefined) {
  const { scenario: probe, code } = newProbe()
  const { model } = (await applyFlags(probe, { model: name, baseUrl })).scenario
  if (isStandIn(model)) throw new InputError(`${name} is no live model. Write PROVIDER:ID, as in openai:gpt-6-luna.`)
  const scenario: Scenario = { ...probe, model: takesCacheMarks(model) ? { ...model, cache: '5m' } : model }
  const context = contextFor(engine, scenario)
  note(`Asking ${modelName(model)}…`)
  const first = await played(startRun(context, scenario, QUESTION))
  const checks = [toolCallCheck(first, code)]
  if (first.summary.stopReason !== 'answered') return { model: modelName(model), checks }
  checks.push(usageCheck(first, countTokens(scenario.system)))
  const proxy = await throughProxy(engine, scenario, code)
  // Some caches fill a moment after the reply, so the last turn is left until now.
  const later = await played(followUp(context, first.summary.id, { message: 'Thank you.' }))
  return { model: modelName(model), checks: [...checks, cachingCheck(later), proxy] }
}

/** Its runs go to a folder of their own, since the proxy's recording would bill each call a second time. */
export async function liveCheck(names: string[], { baseUrl }: { baseUrl?: string }): Promise<Printed> {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-live-'))
  const engine = await openEngine(folder)
  try {
    await loadPricesIfAny()
    const models = []
    for (const name of names) models.push(await checkModel(engine, name, baseUrl))
    const rows = models.flatMap(({ model, checks }) =>
      checks.map(({ name, passed, detail }) => [model, name, passed ? 'ok' : 'FAILED', detail]),
    )
    const status = models.every(({ checks }) => checks.every(({ passed }) => passed)) ? 0 : 1
    return { json: { models }, text: table(rows), status }
  } finally {
    await engine.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
