import { countParts } from '../../cost/count-tokens'
import { type Outline, outlineOf } from '../../policies/outline'
import { checkedPolicy, readJson } from '../../policies/pick'
import { textOf } from '../../base/content'
import { type Call, resultOf, type Run } from '../../trace/run'
import type { Engine } from '../engine'
import { observeUnder } from './what-if-policy'
import { loadRun, unlessGone } from '../runs/runs'
import { listRuns } from '../runs/list-runs'

const RUNS_SEARCHED = 10
const SHOWN_CHARS = 8000

/** A policy tried on a real result. */
export interface PolicyPreview {
  run: string
  tool: string
  resultTokens: number
  /** Absent unless the result is JSON. */
  outline?: Outline
  /** The start of what the model would be shown. */
  text: string
  tokens: number
  /** Why a `pick` did not work as meant. */
  problem?: string
}

const textFrom = (call: Call) => textOf(resultOf(call) ?? [])

/** The longest successful result, and JSON before any other. */
function sampleIn({ calls }: Run, tool: string | undefined): Call | undefined {
  const longest = [...calls.values()]
    .filter(({ request, observed }) => (tool ?? request.name) === request.name && observed?.outcome === 'ok')
    .toSorted((a, b) => textFrom(b).length - textFrom(a).length)
  return longest.find((call) => readJson(textFrom(call)) !== undefined) ?? longest[0]
}

/** Tries a policy on a result from `run`, or else from the latest stored runs. Null if none of them has one. */
export async function previewPolicy(
  engine: Engine,
  { policy: text, tool, run: first }: { policy: string; tool?: string; run?: string },
): Promise<PolicyPreview | null> {
  const policy = checkedPolicy(text)
  const { runs } = await listRuns(engine, { tool, limit: RUNS_SEARCHED })
  for (const id of new Set([...(first ? [first] : []), ...runs.map((run) => run.id)])) {
    const run = await loadRun(engine, id).catch(unlessGone)
    const call = run && sampleIn(run, tool)
    const shown = call && observeUnder(run, call, policy, 0)
    if (!shown) continue
    const json = readJson(textFrom(call))
    return {
      run: id,
      tool: call.request.name,
      resultTokens: countParts(resultOf(call) ?? []),
      outline: json === undefined ? undefined : outlineOf(json),
      text: textOf(shown.content).slice(0, SHOWN_CHARS),
      tokens: shown.tokens,
      problem: shown.checks.find(({ name, status }) => name === 'size' && status === 'flagged')?.detail,
    }
  }
  return null
}
