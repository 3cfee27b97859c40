import { type ResultLint, resultLinter } from '../../tools/lint/results/lint-results'
import type { Engine } from '../engine'
import { loadRun, unlessGone } from './runs'
import { listRuns } from './list-runs'
import { withPauses } from './with-pauses'

const RUNS_PER_TOOL = 20
/** Reading ends after the run that passes this. */
const MOST_EVENTS = 200_000

interface ResultQuestion {
  /** Only these tools. By default, all. */
  tools?: string[]
  /** Only these runs. By default, each tool's newest. */
  runs?: string[]
}

/** Coding agents call a server's tool `mcp__SERVER__TOOL`. */
const withoutServer = (name: string) => name.replace(/^mcp__.+?__/, '')

async function newestRuns(engine: Engine, nameOf: (called: string) => string | undefined): Promise<string[]> {
  const runs = []
  for (const [kind, tool] of await engine.store.labels())
    if (kind === 'tool' && nameOf(tool) !== undefined)
      runs.push(...(await listRuns(engine, { tool, experiments: 'include', limit: RUNS_PER_TOOL })).runs)
  return [...new Set(runs.toSorted((a, b) => b.createdAt - a.createdAt).map(({ id }) => id))]
}

/** Lints what tools returned in stored runs, calls by hand among them. It calls no tool. */
export async function lintRuns(
  engine: Engine,
  { tools, runs }: ResultQuestion,
  signal?: AbortSignal,
): Promise<ResultLint & { runs: number }> {
  const wanted = tools && new Set(tools)
  const nameOf = (called: string) => [called, withoutServer(called)].find((name) => wanted?.has(name) ?? true)
  const linter = resultLinter(nameOf)
  const read = { runs: 0, events: 0 }
  for (const id of runs ?? (await newestRuns(engine, nameOf))) {
    signal?.throwIfAborted()
    const run = await loadRun(engine, id).catch(runs ? undefined : unlessGone)
    if (!run) continue
    await withPauses(linter.add(id, run))
    read.runs += 1
    if (!runs && (read.events += run.events.length) > MOST_EVENTS) break
  }
  return { ...linter.result(), runs: read.runs }
}
