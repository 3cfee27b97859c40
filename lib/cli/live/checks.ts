import { formatCount, plural } from '../../base/format'
import type { RunSummary } from '../../cost/summary-schema'
import type { Run } from '../../trace/run'
import { FILLER, TOOL } from './probe'

export interface Check {
  name: 'tool calls' | 'usage' | 'caching' | 'proxy'
  passed: boolean
  /** What was seen. */
  detail: string
}

export interface Played {
  run: Run
  summary: RunSummary
}

const checkOf = (name: Check['name'], fault: string | undefined, seen: string): Check => ({
  name,
  passed: fault === undefined,
  detail: fault ?? seen,
})

function turnFault({ run, summary: { stopReason, toolCalls, answer } }: Played, code: string): string | undefined {
  if (stopReason !== 'answered')
    return `The turn ended as ${stopReason}: ${run.main.turns.at(-1)?.stopped?.message ?? ''}`
  if (!toolCalls.some(({ name, outcome }) => name === TOOL && outcome === 'ok')) return 'The model made no valid call.'
  if (!answer?.replace(/\D/g, '').includes(code)) return 'The answer lacks what the tool returned.'
}

export const toolCallCheck = (played: Played, code: string): Check =>
  checkOf('tool calls', turnFault(played, code), 'The model called the tool, and answered from its result.')

/** Tokenizers differ by less than this. Cached tokens that are left out, or counted twice, differ by more. */
const LIKELY = { least: 0.6, most: 1.9 }

/** `promptTokens` is our own count of the system prompt, which is nearly all of each request. */
export function usageCheck({ run, summary: { costUsd } }: Played, promptTokens: number): Check {
  const usages = run.decisions.flatMap(({ ended }) => (ended?.type === 'model-replied' ? [ended.usage] : []))
  const inputs = usages.map((usage) => usage?.inputTokens ?? 0)
  const seen = `Input tokens: ${inputs.map(formatCount).join(' and ')}, for a prompt of about ${formatCount(promptTokens)}.`
  const isLikely = (input: number) => input > promptTokens * LIKELY.least && input < promptTokens * LIKELY.most
  if (usages.some((usage) => !usage?.inputTokens || !usage.outputTokens))
    return checkOf('usage', 'A reply reported no input or no output tokens.', seen)
  return checkOf(
    'usage',
    inputs.every(isLikely) ? undefined : seen,
    costUsd === null ? `${seen} The model has no price.` : seen,
  )
}

export function cachingCheck({ summary: { usage, modelCalls } }: Played): Check {
  const read = usage?.cacheReadTokens ?? 0
  const fault =
    read > 0 ? undefined : `None of ${plural(modelCalls, 'call')} with the same prompt reported a cache read.`
  return checkOf('caching', fault, `${formatCount(read)} tokens were read from the cache.`)
}

const figuresOf = ({ modelCalls, modelRetries, usage }: RunSummary) =>
  `${plural(modelCalls - modelRetries, 'call')} with ${usage?.inputTokens} tokens in, ${usage?.outputTokens} out and ${usage?.cacheReadTokens ?? 0} cached`

/** The client and the proxy read the same replies with different code, so each checks the other. */
export function proxyCheck(client: Played, recorded: RunSummary[], code: string): Check {
  function fault(): string | undefined {
    const [own, other] = recorded
    if (!own || other) return `The proxy recorded ${plural(recorded.length, 'run')} for one turn.`
    if (figuresOf(own) !== figuresOf(client.summary))
      return `The proxy recorded ${figuresOf(own)}. Its client saw ${figuresOf(client.summary)}.`
    if (own.toolCalls.some(({ observation }) => observation?.includes(FILLER))) return 'The result was not sliced.'
  }
  return checkOf(
    'proxy',
    turnFault(client, code) ?? fault(),
    'The provider took a sliced result, and the recording has the usage that its client saw.',
  )
}
