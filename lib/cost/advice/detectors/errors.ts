import { textOf } from '../../../base/content'
import { preview } from '../../../base/format'
import { type Call, recordedObservationOf } from '../../../trace/run'
import { originOf } from '../call-purpose'
import type { Observed, Waste } from '../waste'

const MOST_READ = 2000
const SAYS_NOTHING =
  /^\W*(error:?\s*)?((command |process )?(failed with |exited with )?exit(ed)? ?(code|status)?:? ?(code )?-?\d+|traceback .*|warning\b.*)?\W*$/i
const NAMES_A_FAULT =
  /error|fatal|fail|denied|not found|no such|cannot|can't|could not|unable|invalid|unknown|unrecognized|timed out|missing/i
/** A test or a compiler that reports faults in the work is doing its job. */
const IS_A_VERDICT =
  /\b\d+ (failed|failing|failures?|errors?|problems?)\b|assert|^\s*(FAIL|✖|✗)|error TS\d|compilation/im
const IS_A_PERSON = /\buser (doesn't want|rejected|denied|declined|cancell?ed|aborted)|interrupted by user/i

/** The line of an error that says what went wrong, without the paths, ids and numbers that differ each time. */
export function errorLineOf(text: string, isShell: boolean): string | undefined {
  const start = text.slice(0, MOST_READ).replace(/<\/?[\w-]+>|\p{Cc}\[[\d;]*m/gu, '')
  if (IS_A_PERSON.test(start) || (isShell && IS_A_VERDICT.test(start + text.slice(-MOST_READ)))) return undefined
  const lines = start.split('\n').filter((line) => !SAYS_NOTHING.test(line.slice(0, 200)))
  const line = isShell ? lines.find((each) => NAMES_A_FAULT.test(each)) : lines[0]
  const words = line?.slice(0, 300).split(/\s+/) ?? []
  const general = words.map((word) => (/[/\\]|\d\d|\d.*\d/.test(word) && !/^\W*[45]\d\d\W*$/.test(word) ? '…' : word))
  return preview(general.join(' ').replace(/…( …)+/g, '…'), 120) || undefined
}

const hasErred = ({ observed }: Call) => observed?.outcome === 'error' || observed?.outcome === 'refused'

/** Every error that has a message. Where all that a model call asked for failed, that call was wasted too. */
export function errorsIn(observed: readonly Observed[]): Waste[] {
  return observed.flatMap(({ call, seq, billed }): Waste | [] => {
    if (!hasErred(call)) return []
    const origin = originOf(call)
    const subject = errorLineOf(textOf(recordedObservationOf(call) ?? []), origin.command !== undefined)
    if (!subject) return []
    const isWasted = call === call.iteration.calls[0] && call.iteration.calls.every(hasErred)
    return {
      cause: { kind: 'repeated-error', ...origin, subject },
      seq,
      billed,
      cut: 1,
      calls: isWasted ? [billed] : [],
    }
  })
}
