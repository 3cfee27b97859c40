import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { apiOf } from '../../e2e/support/fixtures'
import { runCli, startServer, temporaryFolder } from '../../e2e/support/server'
import { PEER_ENV, peerScript } from '../support/peers'
import { sessionStep } from '../support/session-lines'
import { atMost, figure, repeated, type Row, time, typical } from '../support/table'

const BYTES = 1e9
/** Most sessions are short, and most of the bytes are in long ones. */
const STEPS = [10, 20, 40, 60, 100, 150, 300, 900]

const sessionText = (session: number, steps: number) =>
  Array.from({ length: steps }, (_, step) => sessionStep(session, step)).join('')

function writeSessions(projects: string): number {
  let session = 0
  for (let size = 0; size < BYTES; session++) {
    const folder = join(projects, `project-${session % 20}`)
    const text = sessionText(session, STEPS[session % STEPS.length])
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, `session-${session}.jsonl`), text)
    size += text.length
  }
  return session
}

async function* folderOfSessions(): AsyncGenerator<Row> {
  const claude = temporaryFolder()
  const home = temporaryFolder()
  const projects = join(claude, 'projects')
  const sessions = writeSessions(projects)
  const script = peerScript('ccusage', 'node_modules/ccusage/src/cli.js')
  const env = { ...PEER_ENV, HOME: temporaryFolder(), CLAUDE_CONFIG_DIR: claude }

  const costs = { ours: 0, theirs: 0 }
  async function importAndReport() {
    const { status, stderr } = await runCli(['import', projects], { home })
    if (status !== 0) throw new Error(`The import failed: ${stderr}`)
    costs.ours = JSON.parse((await runCli(['report', '--by', 'day', '--json'], { home })).stdout).costUsd
  }
  async function ccusage() {
    const args = [script, 'claude', 'daily', '--json', '--offline']
    costs.theirs = JSON.parse(spawnSync(process.execPath, args, { env, encoding: 'utf8' }).stdout).totals.totalCost
  }
  const first = await time(importAndReport, 1)
  const again = await time(importAndReport)
  const theirs = await time(ccusage)
  const seconds = (ms: number) => figure(ms / 1000, 's')
  const measure = `1 GB in ${sessions} sessions`
  yield {
    measure: `${measure}: the first import and report`,
    result: `${seconds(first)}, and ${seconds(theirs)} by ccusage`,
  }
  yield atMost(
    `${measure}: both again, to ccusage`,
    again / theirs,
    0.2,
    '×',
    `${seconds(again)} to ${seconds(theirs)}`,
  )
  yield {
    measure: `${measure}: total cost`,
    result: `$${costs.ours.toFixed(2)}, and $${costs.theirs.toFixed(2)} by ccusage`,
    target: 'equal',
    holds: Math.abs(costs.ours - costs.theirs) < 0.005,
  }
  for (const folder of [claude, home]) rmSync(folder, { recursive: true })
}

/** From a step's lines being written until the server's API has them. */
async function growingSession(steps: number): Promise<Row> {
  const claude = temporaryFolder()
  mkdirSync(join(claude, 'projects'))
  const path = join(claude, 'projects', 'session.jsonl')
  writeFileSync(path, sessionText(0, steps))
  const server = await startServer({ env: { CLAUDE_CONFIG_DIR: claude } })
  const api = apiOf(server)
  async function until(calls: number) {
    while ((await (await api('runs')).json()).runs[0]?.modelCalls !== calls) await delay(20)
  }
  await api('following', { agents: ['Claude Code'] }, 'PUT')
  await until(steps)
  const times = await repeated(20, (index) => {
    appendFileSync(path, sessionStep(0, steps + index))
    return time(() => until(steps + index + 1), 1)
  })
  await server.stop()
  return typical(`A new step of a followed session of ${steps.toLocaleString('en')} is stored`, times, 800)
}

export async function* sessions(): AsyncGenerator<Row> {
  yield* folderOfSessions()
  for (const steps of [300, 3000]) yield await growingSession(steps)
}
