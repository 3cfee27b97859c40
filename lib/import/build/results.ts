import { textContent, textOf } from '../../base/content'
import { sha256Of } from '../../trace/sha256'
import type { Result } from '../conversation'
import { callFor, type OpenCall } from './open-calls'
import { clean, countedContent, emit, type ThreadDraft } from './thread'

const ERROR_WORDS = String.raw`(?:\w*(?:error|exception)(?: ?[:(\n]|$| (?:\d|in |while |executing |calling |invoking ))|an error occurred|traceback \(most recent|fatal:|(?:[\w.]+ ){0,2}failed(?::| to | with )|<tool_use_error>)`
const ERROR_FIELD = String.raw`\{\s*["']error["']\s*:\s*(?!\s|null|false|None|""|\[\]|\{\})`
const ERROR_TEXT = new RegExp(String.raw`^\s*(?:${ERROR_WORDS}|${ERROR_FIELD})`, 'i')

/** Only how a text begins counts, since a search or a file may well be about errors. */
export const readsAsError = (text: string): boolean => ERROR_TEXT.test(text.slice(0, 200))

export function startCall(thread: ThreadDraft, call: OpenCall, at = call.part.ran?.startedAt ?? call.part.at): void {
  if (!call.started) emit(thread, { type: 'call-started', call: call.id }, at)
  call.started = true
}

/** `shown` is what the model was sent. The tool's own record, where there is one, gives the result and its times. */
function observe(thread: ThreadDraft, call: OpenCall, shown: Result): void {
  const { draft } = thread
  const ran = call.part.ran ?? shown
  const { content, tokens, removed } = countedContent(draft, shown.content ?? [])
  const text = textOf(content)
  const own = ran.error ? textContent(ran.error) : (ran.whole ?? ran.content)
  const differs = own && own !== shown.content && textOf(own) !== textOf(shown.content ?? [])
  const result = differs ? clean(draft, own) : { value: content, removed }
  const marked = ran.failed || (shown.failed ?? ran.failed)
  const failed = marked ?? readsAsError(text)
  const unrecorded = !shown.content && { unrecorded: true as const }

  startCall(thread, call, ran.startedAt)
  const ended = {
    call: call.id,
    result: result.value,
    ...(failed && { failure: 'reported' as const }),
    ...(!differs && unrecorded),
  }
  emit(thread, { type: 'call-ended', ...ended }, ran.at, result.removed)
  const observed = {
    call: call.id,
    outcome: failed ? ('error' as const) : ('ok' as const),
    ...(failed && !marked && { errorGuessed: true as const }),
    ...(differs && { content }),
    ...(shown.edited && { edited: true as const }),
    ...unrecorded,
  }
  const { seq } = emit(
    thread,
    { type: 'call-observed', ...observed, tokens, sha256: sha256Of(content), checks: [] },
    ran.at,
    differs ? removed : [],
  )
  thread.items.push({ kind: 'observation', seq, tokens, entry: shown, call: call.id })
}

export function addResult(thread: ThreadDraft, result: Result): void {
  const call = callFor(thread, result)
  if (call) call.answered = true
  if (call && !call.copied) return observe(thread, call, result)

  const { content, tokens, removed } = countedContent(thread.draft, result.content ?? [])
  const name = clean(thread.draft, call?.part.name ?? result.name).value
  const as = { kind: 'observation', call: call?.id ?? '', name, isError: result.failed ?? false } as const
  const { seq } = emit(thread, { type: 'context-added', as, content, tokens }, result.at, removed)
  thread.items.push({ kind: 'observation', seq, tokens, entry: result, call: call?.id })
}

/** Gives the calls that no message answered their results from the tools' own records. */
export function settleCalls(thread: ThreadDraft, isDue: (call: OpenCall) => boolean = () => true): void {
  for (const call of thread.ran) {
    if (call.answered || !call.part.ran || !isDue(call)) continue
    call.answered = true
    observe(thread, call, call.part.ran)
  }
  thread.ran = thread.ran.filter(({ answered }) => !answered)
}
