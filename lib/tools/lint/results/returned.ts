import { type Content, type JsonObject, textOf } from '../../../base/content'
import { countTokens } from '../../../cost/count-tokens'
import type { ToolContract } from '../../../scenario/tool'
import { type Call, guardedArgs, type Run } from '../../../trace/run'

/** What a tool itself answered to one call. */
export interface Returned {
  name: string
  /** Absent where a trace does not hold the catalog. */
  tool?: ToolContract
  args: JsonObject
  content: Content
  text: string
  /** Whether it is marked as an error. Undefined where its trace may have no way to mark one. */
  isError: boolean | undefined
  /** Of the text. */
  tokens: () => number
}

/** A person, a model or the loop wrote these results. */
const NOT_A_TOOL = new Set(['hand', 'agent', 'window', 'search'])

/** Counted on its start, since a result may have megabytes. */
function tokensOf(text: string): number {
  const start = text.slice(0, 40_000)
  return Math.round((countTokens(start) * text.length) / (start.length || 1))
}

const isMarked = ({ observed }: Call) => observed?.outcome === 'error' && !observed.errorGuessed

/** The calls of a run that their tools answered. Timeouts, faults, refusals and people's edits say nothing of a tool. */
export function returnedIn(run: Run): { call: Call; returned: Returned }[] {
  const calls = [...run.calls.values()]
  const canMark = !run.imported || calls.some(isMarked)
  return calls.flatMap((call) => {
    const { tool, observed, attempts, request } = call
    const ended = attempts.at(-1)?.ended
    if (!observed || !ended || ended.faults || ended.unrecorded || observed.edited) return []
    if ((ended.failure ?? 'reported') !== 'reported' || NOT_A_TOOL.has(tool?.source.kind ?? '')) return []
    const isError = ended.failure !== undefined && !observed.errorGuessed
    const text = textOf(ended.result)
    const isCounted = !observed.content && ended.result.every(({ type }) => type !== 'image')
    const returned: Returned = {
      name: request.name,
      tool,
      args: guardedArgs(call) ?? {},
      content: ended.result,
      text,
      isError: isError || (canMark && tool?.source.kind !== 'canned' ? false : undefined),
      tokens: () => (isCounted ? observed.tokens : tokensOf(text)),
    }
    return { call, returned }
  })
}
