import { once } from 'node:events'
import pLimit from 'p-limit'
import { z } from 'zod'
import { type JsonObject, textContent } from '../../base/content'
import { startThread } from '../../base/start-thread'
import { errorResult, type ToolContext, type ToolResult } from '../tool'
import type { SandboxJob } from './worker'
import { memoize } from '../../base/memoize'

const MEGABYTES = 64
const inTurn = pLimit(16)
/** Each person's share of those, so that nobody's endless loops keep others waiting. */
const shareOf = memoize((_person: string) => pLimit(2), new Map())

const Reply = z.tuple([z.object({ log: z.string(), result: z.string().optional(), error: z.string().optional() })])

async function inWorker(job: SandboxJob, signal: AbortSignal) {
  signal.throwIfAborted()
  const worker = startThread('sandbox', {
    workerData: job,
    env: {},
    // QuickJS must reach its own stack limit before the thread does.
    resourceLimits: { stackSizeMb: 32 },
  })
  try {
    return Reply.parse(await once(worker, 'message', { signal }))[0]
  } finally {
    await worker.terminate()
  }
}

/**
 * Runs code in a new QuickJS on a thread of its own, until it ends or `signal` aborts. The code sees `args` and
 * `console`. Its result is what it returns, or else its last value; a function is called with `args`. So is one
 * that the code of `tool` only declares.
 */
export async function runJavaScript(
  code: string,
  args: JsonObject,
  { signal, person }: Pick<ToolContext, 'signal' | 'person'>,
  tool?: string,
): Promise<ToolResult> {
  const job = { code, tool, args: JSON.stringify(args), megabytes: MEGABYTES }
  const run = () => inTurn(inWorker, job, signal)
  const { log, result, error } = await (person ? shareOf(person)(run) : run())
  if (error?.startsWith('InternalError: out of memory'))
    return errorResult('out_of_memory', `${log}The code needs more than ${MEGABYTES} MB of memory.`)
  if (error !== undefined) return errorResult('code_error', log + error)
  if (result !== undefined) return { content: textContent(log + result) }
  const hint = tool === undefined ? '' : ' End it with "return" and the result.'
  return { content: textContent(log.trimEnd() || `The code returned and printed nothing.${hint}`) }
}
