import { CHECK_WORDS, checkMessage } from '@/components/setup/scenario/check-words'
import { type Content, textOf } from '@/lib/base/content'
import { formatCount, formatMs, plural, preview } from '@/lib/base/format'
import { failedCheck } from '@/lib/trace/check'
import { argumentLine, mainArgument } from '@/lib/trace/words/main-argument'
import { type Call, isWaitingForApproval, msBetween, observationOf } from '@/lib/trace/run'
import type { StepDescription } from './step-description'

export const argsLine = ({ requestedArgs, request }: Call): string =>
  argumentLine(requestedArgs, request.rawArgs) || (request.damage === 'unrecorded' ? 'not recorded' : 'no arguments')

const lastPart = (path: string) => path.split(/[/\\]/).findLast(Boolean)

/** A node cuts its text at the end, where a path or an address says most. So it shows a file's name, and an address's host and end. */
export function nodeArgument(call: Call): string {
  const { kind, text } = mainArgument(call.requestedArgs, call.request.rawArgs)
  if (kind === 'path') return preview(text.split(', ').map(lastPart).join(', ')) || text
  return argsLine(call).replace(/^https?:\/\/(?:www\.)?([^/\s]+)(?:\/\S+(?=\/[^/\s]))?/, (whole, host: string) =>
    whole.endsWith(host) ? host : `${host}/…`,
  )
}

/** The gist of a result on one line: an error's message, or JSON without its punctuation. */
function gistOf(content: Content): string {
  const text = textOf(content)
    .slice(0, 400)
    .replace(/^(?:.*\n)?<untrusted[^\n]*\n/, '')
  const message = /^\{"error":"[^"]*","message":"((?:[^"\\]|\\.)*)/.exec(text)?.[1]
  const plain =
    message?.replaceAll('\\"', '"') ??
    (/^\s*[[{]/.test(text) ? text.replace(/[[\]{}"]/g, '').replace(/([:,])(?=\D)|(?<=\D):/g, '$& ') : text)
  return preview(plain) || (content.find(({ type }) => type !== 'text')?.type ?? 'empty')
}

export function describeGuard(call: Call): StepDescription {
  const { guard, decided, request, requestedArgs } = call
  const checks = guard?.checks ?? []
  const failed = failedCheck(checks)
  if (failed) {
    const foot = `${CHECK_WORDS[failed.name].label.toLowerCase()} check`
    return {
      title: 'Refused',
      line: checkMessage(failed),
      foot,
      state: 'failed',
      sentence: `The call never ran. ${checkMessage(failed)}`,
    }
  }
  if (isWaitingForApproval(call)) {
    const sentence = `${request.name} will not run until a person says yes to these exact arguments.`
    return { title: 'Needs approval', line: request.name, foot: 'waiting for you', state: 'waiting', sentence }
  }
  if (decided) {
    const sentence = decided.approved
      ? `These exact arguments were approved by ${decided.by}, so the call may run once.`
      : `The call was denied by ${decided.by}. It never ran, and the model is told so as data.`
    const foot = decided.forRun ? 'for the rest of the run' : `by ${decided.by}`
    return {
      title: decided.approved ? 'Approved' : 'Denied',
      line: request.name,
      foot,
      state: decided.approved ? 'ok' : 'failed',
      sentence,
    }
  }
  if (checks.at(-1)?.status === 'waiting')
    return {
      title: 'Not decided',
      line: request.name,
      state: 'plain',
      sentence: 'The turn ended before anyone said yes, so the call never ran.',
    }

  const off = checks
    .filter((check) => check.status === 'off')
    .map((check) => CHECK_WORDS[check.name].label.toLowerCase())
  const remark = checks.find((check) => check.status === 'passed' && check.detail)?.detail
  const foot = off.length > 0 ? `${off.join(', ')} off` : remark
  const identity = checks.find((check) => check.status === 'changed')
  if (!identity) {
    const passed = checks.filter((check) => check.status === 'passed').length
    const sentence = `Every check ${off.length > 0 ? 'that is on ' : ''}passed, so ${request.name} runs with the arguments that the model wrote.`
    return {
      title: 'Allowed',
      line: 'unchanged',
      foot: foot ?? `${plural(passed, 'check')} passed`,
      state: 'ok',
      sentence,
    }
  }
  const replaced = Object.entries(requestedArgs ?? {}).some(
    ([name, value]) => name in (call.tool?.identity ?? {}) && value !== guard?.args?.[name],
  )
  const sentence = replaced
    ? 'The model named someone else. The loop put the signed-in person in their place before the tool ran.'
    : 'The model did not say whose data to use. The loop wrote in the signed-in person before the tool ran.'
  return {
    title: 'Allowed',
    line: identity.detail,
    foot: foot ?? `identity ${replaced ? 'replaced' : 'added'}`,
    state: 'changed',
    sentence,
  }
}

const FAILURES = {
  reported: ['returned an error', 'ran and answered with an error, which trying again would not change'],
  threw: ['threw', 'threw an exception, and the loop caught it'],
  timeout: ['timed out', 'did not respond within its timeout, so the loop stopped waiting'],
  stopped: ['stopped', 'was still running when the turn was stopped'],
} as const

export function describeCall(
  { request: { name }, attempts, observed, tool, thread }: Call,
  attempt: number,
): StepDescription {
  const { started, ended } = attempts[attempt] ?? {}
  const badge = attempt > 0 ? `free retry ${attempt}` : undefined
  if (!started || !ended) {
    if (observed)
      return {
        title: name,
        line: 'outcome unknown',
        state: 'failed',
        sentence: `${name} was started and no result came back. It is never run again unasked.`,
      }
    if (tool?.source.kind === 'hand')
      return {
        title: name,
        line: 'waiting for you',
        state: 'waiting',
        sentence: 'You answer this tool by hand, in the chat.',
      }
    return {
      title: name,
      line: thread ? 'sub-agent' : 'running',
      badge,
      state: 'working',
      sentence: `Our code is running ${name}.`,
    }
  }
  const ms = msBetween(started, ended)
  const foot = [
    ended.recorded ? 'from the recording' : ms !== null && formatMs(ms),
    ended.faults && `fault: ${ended.faults.join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ')
  const [line, what] = ended.failure
    ? FAILURES[ended.failure]
    : ended.found
      ? [`found ${plural(ended.found.length, 'tool')}`, 'looked through the tools that this agent may use, by keyword']
      : ['ok', 'was run by our code, not by the model, and returned a result']
  const notes = [
    ended.recorded
      ? `${name} was not run. This is what the recording holds for the same arguments.`
      : `${name} ${what}.`,
    ended.faults && 'A fault was injected on purpose.',
    attempt > 0 && 'The loop made this retry by itself, with no model call, so it cost no tokens.',
  ]
  return {
    title: name,
    line,
    foot,
    badge,
    state: ended.failure ? 'failed' : 'plain',
    sentence: notes.filter(Boolean).join(' '),
  }
}

const OUTCOMES = {
  ok: ['Result', "The result joins the model's context, and is sent again with every later call."],
  error: [
    'Error, as data',
    'The failure goes to the model as an observation, so the turn goes on and the model can react.',
  ],
  refused: ['Refusal, as data', 'The model is told why its call did not run, so it can correct itself.'],
  denied: ['Denial, as data', 'The model is told that the call was not approved.'],
  unknown: ['Outcome unknown', 'The model is told that nobody knows whether the call took effect.'],
} as const

const LOADED = 'Their definitions join the catalog, and are sent with every later call.'

const GUESSED = 'The trace does not mark this as an error, but its text reads like one.'

const CHANGES: Partial<Record<string, string>> = {
  secrets: 'secret removed',
  size: 'trimmed',
  untrusted: 'fenced',
  personalData: 'masked',
}

export function describeObservation(call: Call): StepDescription {
  const { outcome = 'unknown', tokens = 0, checks = [], unrecorded, errorGuessed } = call.observed ?? {}
  const loaded = call.loaded?.map(({ name }) => name) ?? []
  const [title, sentence] = loaded.length > 0 ? [`Loaded ${plural(loaded.length, 'tool')}`, LOADED] : OUTCOMES[outcome]
  const notable = checks.filter((check) => check.status === 'changed' || check.status === 'flagged')
  const flagged = notable.some((check) => check.status === 'flagged')
  const changes = notable.map(({ status, name, detail }) => {
    if (status === 'flagged') return name === 'size' ? 'pick missed' : 'injection?'
    return detail?.startsWith('Compacted') ? 'compacted' : CHANGES[name]
  })
  return {
    title,
    line: unrecorded ? 'not recorded' : loaded.join(', ') || gistOf(observationOf(call) ?? []),
    foot: unrecorded ? undefined : `≈ ${formatCount(tokens)} tokens`,
    badge: call.observed?.edited ? 'edited' : errorGuessed ? 'guessed' : changes.join(', ') || undefined,
    state: outcome !== 'ok' ? 'failed' : flagged ? 'flagged' : notable.length > 0 ? 'changed' : 'plain',
    sentence: [...notable.map(checkMessage), ...(errorGuessed ? [GUESSED] : []), sentence].join(' '),
  }
}
