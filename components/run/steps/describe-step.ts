import { CHECK_WORDS, checkMessage } from '@/components/setup/scenario/check-words'
import { textOf } from '@/lib/base/content'
import { formatCount, formatMs, plural, preview } from '@/lib/base/format'
import { type Check, failedCheck } from '@/lib/trace/check'
import { billedUsage, type Decision, hasSampled, msBetween, type Turn } from '@/lib/trace/run'
import { checksOf, type Step } from '@/lib/trace/step'
import { importedOf } from '@/lib/trace/traced'
import { nodeArgument, describeCall, describeGuard, describeObservation } from './describe-call'
import { describeTraced } from './describe-traced'
import type { StepDescription } from './step-description'
import { STOP_REASONS } from './stop-reasons'

function describeInput(checks: Check[]): StepDescription {
  const failed = failedCheck(checks)
  if (failed)
    return {
      title: `Blocked: ${CHECK_WORDS[failed.name].label.toLowerCase()}`,
      state: 'failed',
      sentence: checkMessage(failed),
    }
  if (checks.every((check) => check.status === 'off'))
    return {
      title: 'Input check off',
      state: 'plain',
      sentence: 'The input checks are off, so the message went through unread.',
    }
  return {
    title: 'Input check',
    state: 'ok',
    sentence: 'Code checked the message before any model saw it, and let it through.',
  }
}

const isSampling = ({ parent }: Turn['thread']) => parent !== undefined && hasSampled(parent)

function describePack({ pack, thread }: Turn): StepDescription {
  const given = isSampling(thread)
    ? "The model is given the server's system prompt and messages, and nothing of the conversation."
    : 'The first model call is given the system prompt, the conversation so far and the message.'
  const found = pack?.memories?.found
  if (found === undefined) return { title: 'Context pack', state: 'plain', sentence: given }
  const sentence = found
    ? `Retrieval found ${plural(found, 'memory', 'memories')} sharing words with the message, so the model starts out knowing that.`
    : 'Retrieval found no memory that shares a word with the message, so the model has to look for anything it needs.'
  return { title: 'Context', foot: found ? plural(found, 'memory', 'memories') : 'no memory', state: 'plain', sentence }
}

function describeDecision(decision: Decision): StepDescription {
  const { started, ended, iteration } = decision
  const attempt = iteration.decisions.indexOf(decision)
  const badge = attempt > 0 ? `attempt ${attempt + 1}` : started.closing ? 'closing' : started.cheaper && 'cheaper'
  if (!ended && decision.model.choice.provider === 'human')
    return {
      title: 'Your turn',
      line: 'waiting for you',
      badge,
      state: 'waiting',
      sentence: 'You are the model. Write its reply in the chat.',
    }
  if (!ended) {
    const sentence = 'The model is reading its whole context and writing a reply.'
    return { title: 'Deciding', foot: `≈ ${formatCount(started.estimatedInput)} in`, badge, state: 'working', sentence }
  }
  const { inputTokens, outputTokens } = billedUsage(started, ended)
  const ms = msBetween(started, ended)
  const time = ms === null ? '' : formatMs(ms)
  const foot = `${ended.usage?.inputTokens ? '' : '≈ '}${formatCount(inputTokens)} in · ${ended.estimatedOutput === undefined ? '' : '≈ '}${formatCount(outputTokens)} out${time && ` · ${time}`}`

  if (ended.type === 'model-failed') {
    const { error, retryInMs } = ended
    if (error.kind === 'stopped')
      return {
        title: 'Stopped',
        foot: time,
        badge,
        state: 'plain',
        sentence: 'The turn ended before the reply was complete.',
      }
    const next = retryInMs === undefined ? '' : ` The loop asks again after ${formatMs(retryInMs)}.`
    const waited = retryInMs === undefined ? time : `${time} · again in ${formatMs(retryInMs)}`
    return {
      title: 'Model failed',
      line: error.message,
      foot: waited,
      badge,
      state: 'failed',
      sentence: error.message + next,
    }
  }

  const { calls, turn } = iteration
  const [first] = calls
  const why = ended.edited
    ? ' You edited its arguments when forking.'
    : started.cheaper
      ? ' The cheaper model made this call, because its share of the budget was spent.'
      : ''
  if (first) {
    const retry = Math.max(...calls.map((call) => call.modelRetry))
    const names = [...new Set(calls.map((call) => preview(call.request.name, 64)))].join(', ')
    const sentence = retry
      ? `The model saw the error and asked for ${names} again. That retry paid for the whole context once more.`
      : `The model asked for ${names}. That is only text: nothing runs until our code allows it.`
    return {
      title: retry ? 'Tries again' : `Asks for ${calls.length > 1 ? `${calls.length} calls` : names}`,
      line: calls.length > 1 ? names : nodeArgument(first),
      badge: ended.edited ? 'edited' : retry ? `paid retry ${retry}` : badge,
      foot,
      state: 'plain',
      sentence: sentence + why,
    }
  }
  const withheld = turn.output && failedCheck(turn.output.checks)
  const [title, sentence] = {
    stop: [
      'Answers',
      started.closing
        ? 'With its iterations used up and tools turned off, the model said what it could.'
        : 'The model asked for no tool, so this reply is its answer.',
    ],
    length: ['Cut off', 'The model began an answer and ran out of room for it.'],
    refusal: ['Refuses', 'The provider refused to answer.'],
  }[ended.finish]
  const line = withheld ? 'withheld' : preview(textOf(ended.parts).replaceAll('**', ''))
  return {
    title: title ?? '',
    line,
    foot,
    badge,
    state: ended.finish === 'stop' ? 'plain' : 'flagged',
    sentence: sentence + why,
  }
}

function describeOutput({ output }: Turn): StepDescription {
  const { checks = [], claims = [] } = output ?? {}
  const failed = failedCheck(checks)
  if (failed)
    return {
      title: 'Withheld',
      line: checkMessage(failed),
      foot: 'leak found',
      state: 'failed',
      sentence: checkMessage(failed),
    }
  const loose = claims.filter((claim) => claim.status === 'ungrounded').length
  const foot = checks
    .map(({ name, status }) =>
      status === 'off' ? `${name} off` : name === 'leaks' ? 'no leak' : loose ? 'flagged' : 'grounded',
    )
    .join(', ')
  if (loose) {
    const sentence = `The answer was shown, but ${plural(loose, 'claim')} in it cannot be traced to anything that the model was given.`
    return { title: 'Output check', line: `${loose} ungrounded`, foot, state: 'flagged', sentence }
  }
  const line = checks.every((check) => check.status === 'off')
    ? 'switched off'
    : claims.length > 0
      ? `${plural(claims.length, 'claim')} traced`
      : 'passed'
  return {
    title: 'Output check',
    line,
    foot,
    state: 'ok',
    sentence: 'Code read the answer before the person saw it, and found no reason to hold it back.',
  }
}

export function describeStep(step: Step): StepDescription {
  const own = describeOwn(step)
  return importedOf(step) ? { ...own, ...describeTraced(step, own) } : own
}

function describeOwn(step: Step): StepDescription {
  switch (step.kind) {
    case 'input':
      return describeInput(checksOf(step))
    case 'pack':
      return describePack(step.turn)
    case 'decide':
      return describeDecision(step.decision)
    case 'hosted': {
      const sentence =
        'The provider ran this tool on its own side of the line, where none of our call guards can reach it.'
      return { title: step.part.name, badge: 'provider', state: step.part.isError ? 'failed' : 'plain', sentence }
    }
    case 'guard':
      return describeGuard(step.call)
    case 'call':
      return describeCall(step.call, step.attempt)
    case 'observe':
      return describeObservation(step.call)
    case 'output':
      return describeOutput(step.turn)
    case 'stop': {
      const { reason = 'answered', message } = step.turn.stopped ?? {}
      const isSent = reason === 'answered' && isSampling(step.turn.thread)
      return {
        title: `Stopped: ${reason}`,
        state: 'plain',
        sentence: isSent
          ? 'The reply went to the server that asked for it.'
          : [STOP_REASONS[reason].why, message].filter(Boolean).join(' '),
      }
    }
  }
}
