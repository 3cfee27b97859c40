import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { summaryOf } from '../cost/summary'
import { isApprovalMandatory } from '../guards/allowlist'
import { openEngine, requestContext } from '../engine/engine'
import { continueRun, startRun } from '../engine/turns/turns'
import { COURSE } from './course'
import { scenarioOf } from './lesson'
import { flip } from './switches'

const folder = mkdtempSync(join(tmpdir(), 'turnscope-lessons-'))
const engine = requestContext(await openEngine(folder))

afterAll(async () => {
  await engine.close()
  rmSync(folder, { recursive: true })
})

/** One turn through the real loop, with no key and no consent. A yes is for the rest of the run where policy allows. */
export async function playScenario(scenario, { approved = true } = {}) {
  const { id, ...started } = await startRun(engine, scenario, scenario.samples[0])
  let { run, done } = started
  const asked = []
  for (await done; run.paused; await done) {
    const { tool, id: call } = run.calls.get(run.paused.call)
    asked.push(tool.name)
    const action = { type: 'decide', call, approved, forRun: !isApprovalMandatory(tool, scenario) }
    ;({ run, done } = await continueRun(engine, id, { action, via: 'browser' }))
  }
  const summary = summaryOf(id, run)
  const calls = summary.toolCalls.map(({ name, outcome }) => `${name} ${outcome}`)
  return { ...summary, run, turn: run.main.turns[0], asked, calls }
}

export const lessonOf = (id) => COURSE.find((entry) => entry.id === id).lesson

const played = new Map()

/** A lesson's turn after these switches were flipped. */
export function play(id, ...flipped) {
  const lesson = lessonOf(id)
  const on = flipped.reduce((before, each) => flip(lesson.switches, before, each), [])
  const key = `${id} ${on}`
  if (!played.has(key)) played.set(key, playScenario(scenarioOf(lesson, on)))
  return played.get(key)
}
