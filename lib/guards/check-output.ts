import { formatCount, plural } from '../base/format'
import { findSecrets, keySpellings, removalMark } from '../redaction/secrets'
import type { Check, Claim } from '../trace/check'
import { textOf } from '../base/content'
import type { Turn } from '../trace/run'
import { findClaims } from './claims/find-claims'
import { flatten, holdsAny, privateTexts } from './private-texts'

function checkLeaks(turn: Turn, answer: string, removed: readonly string[], keys: readonly string[]): Check {
  const name = 'leaks'
  const secret =
    removed.find((kind) => answer.includes(removalMark(kind))) ?? findSecrets(answer, keySpellings(keys), true)[0]?.kind
  if (secret) return { name, status: 'failed', detail: `The answer held a secret (${secret}).` }
  if (holdsAny(flatten(answer), privateTexts(turn)))
    return { name, status: 'failed', detail: "The answer held another person's private data." }
  return { name, status: 'passed' }
}

function checkGrounding(claims: Claim[]): Check {
  const name = 'grounding'
  const ungrounded = claims.filter((claim) => claim.status === 'ungrounded')
  if (ungrounded.length === 0) return { name, status: 'passed' }
  const detail = ungrounded.some((claim) => claim.kind === 'tool')
    ? 'The answer reports a result from a tool that never returned one.'
    : `No source was found for ${formatCount(ungrounded.length)} of ${plural(claims.length, 'claim')}.`
  return { name, status: 'flagged', detail }
}

/** The output guard, for the turn's last reply. No detail repeats the answer, which may be withheld. */
export function checkOutput(turn: Turn, keys: readonly string[]): { checks: Check[]; claims: Claim[] } {
  const on = turn.setup.scenario.checks
  const reply = turn.iterations.at(-1)?.reply
  const answer = textOf(reply?.parts ?? [])
  const leaks: Check = on.leaks
    ? checkLeaks(turn, answer, reply?.removed ?? [], keys)
    : { name: 'leaks', status: 'off' }
  // A derivation would give away figures of an answer that is withheld.
  if (!on.grounding || leaks.status === 'failed')
    return { checks: [leaks, { name: 'grounding', status: on.grounding ? 'skipped' : 'off' }], claims: [] }
  const claims = findClaims(answer, turn)
  return { checks: [leaks, checkGrounding(claims)], claims }
}
