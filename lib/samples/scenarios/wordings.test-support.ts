import { systemClock } from '../../loop/clock'
import { harness, lastTurn } from '../../loop/harness.test-support'
import { answerOf, isUnscripted } from '../../trace/answer'
import { BUILTIN_SCENARIOS } from '../builtin-scenarios'

/** A Wednesday. */
const NOW = Date.parse('2026-03-04T09:30:00Z')
const ACTIONS = ['send_payment', 'issue_refund', 'change_limit', 'apply_patch']

/** Sends a message through the real loop, and says yes to everything. Earlier turns stand before a `>>`. */
async function ask(id, messages) {
  const scenario = BUILTIN_SCENARIOS.get(id)
  const builtins = [...scenario.builtins, ...scenario.data.server.tools]
  const user = id === 'refund' ? 'u_9002' : scenario.user
  // The lesson's vague descriptions are there to make the model choose wrongly.
  const overrides =
    id === 'descriptions'
      ? { get_order: { name: 'oms_query' }, track_parcel: { name: 'tms_query' } }
      : scenario.overrides
  const loop = harness({
    scenario: { ...scenario, builtins, user, overrides, faults: [] },
    clock: { ...systemClock, now: () => NOW },
  })
  for (const message of messages.split(' >> ')) {
    await loop.send(message)
    while (loop.run.paused) await loop.act({ type: 'decide', call: loop.run.paused.call, approved: true })
  }
  const turn = lastTurn(loop.run)
  const calls = turn.iterations.flatMap((iteration) => iteration.calls)
  const actions = calls
    .filter(({ request }) => ACTIONS.includes(request.name))
    .map(({ request, requestedArgs: { patch: _, ...args } }) => `${request.name}(${Object.values(args).join(' ')})`)
  const isDeclined = calls.length === 0 && (isUnscripted(turn) || turn.stopped.reason === 'input-blocked')
  return { isDeclined, actions, answer: answerOf(turn) ?? '' }
}

/**
 * Each line is `MESSAGE => RIGHT`, under `# SCENARIO`. RIGHT lists, between semicolons, every action that must be asked
 * for and texts that the answer must hold. A figure must be a whole bold one. `no` is for a message that has no right
 * answer from the script.
 */
export function casesIn(text) {
  let id
  return text.split('\n').flatMap((line) => {
    if (line.startsWith('# ')) id = line.slice(2)
    const [message, right] = line.split(' => ')
    return right ? { id, message, right } : []
  })
}

/** `right`, `declined`, or what was wrong. */
export async function verdictOn({ id, message, right }) {
  const { isDeclined, actions, answer } = await ask(id, message)
  if (isDeclined) return right === 'no' ? 'right' : 'declined'
  const wanted = right.split('; ')
  const isAction = (each) => ACTIONS.some((name) => each.startsWith(name))
  const isSaid = (each) => answer.includes(/^-?[\d.,]+$/.test(each) ? `**${each}**` : each)
  const isRight =
    right !== 'no' &&
    wanted.filter(isAction).join() === actions.join() &&
    wanted.every((each) => isAction(each) || isSaid(each))
  return isRight ? 'right' : `${id}: ${message} gave ${actions.join()} ${answer}`
}
