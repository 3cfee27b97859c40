import { textOf } from '../../../base/content'
import { preview } from '../../../base/format'
import { type Call, recordedObservationOf } from '../../../trace/run'
import { originOf, shellCommandOf } from '../call-purpose'
import type { Observed, Waste } from '../waste'

const MOST_READ = 2000
/** In characters. A command that fails with no more output than this has only said why. */
const BRIEF = 300
const SAYS_NOTHING =
  /^\W*(error:?\s*)?((command |process )?(failed with |exited with )?(exit )?(code|status):? ?-?\d+|traceback .*|.*\bwarn(ing)?\b.*|no output)?\W*$/i
const NAMES_A_FAULT =
  /error|fatal|fail|denied|not found|no such|cannot|can't|could not|unable|invalid|unknown|unrecognized|timed out|missing/i
/** A test, a linter or a compiler that reports faults in the work is doing its job. */
const IS_A_VERDICT =
  /\b\d+ (failed|failing|failures?|errors?|problems?)\b|assert|^\s*(FAIL|✖|✗)|error TS\d|compilation|\blint\b|pre-commit/im
/** A person stopped the call, or another call's failure did. */
const WAS_STOPPED =
  /\buser (doesn't want|rejected|denied|declined|cancell?ed|aborted)|interrupted by user|command aborted|sibling tool call/i

/** The sentence of an error that says what went wrong, without the paths, ids and numbers that differ each time. */
export function errorLineOf(text: string, isShell: boolean): string | undefined {
  const start = text.slice(0, MOST_READ).replace(/<\/?[\w-]+>|\p{Cc}\[[\d;]*m/gu, '')
  if (WAS_STOPPED.test(start) || (isShell && IS_A_VERDICT.test(start + text.slice(-MOST_READ)))) return undefined
  const lines = start.split(/\n|\\n/).filter((line) => !SAYS_NOTHING.test(line.slice(0, 200)))
  const [first = '', second = ''] = lines
  const opening = first.trimEnd().endsWith(':') ? `${first} ${second}` : first
  const fault = isShell ? lines.find((each) => NAMES_A_FAULT.test(each)) : undefined
  const line = fault ?? (!isShell || (start.length < BRIEF && first.split(' ').length > 4) ? opening : '')
  const [sentence = ''] = line.slice(0, 300).split(/(?<=.{16}[a-z])\. (?=[A-Z])/)
  const words = sentence.split(/\s+/)
  const general = words.map((word) => (/[/\\]|\d\d|\d.*\d/.test(word) && !/^\W*[45]\d\d\W*$/.test(word) ? '…' : word))
  return (
    preview(
      general
        .join(' ')
        .replace(/…( …)+/g, '…')
        .replace(/[.:]?\s*$/, ''),
      120,
    ) || undefined
  )
}

const hasErred = ({ observed }: Call) => observed?.outcome === 'error' || observed?.outcome === 'refused'

/** Every error that has a message. Where all that a model call asked for failed, that call was wasted too. */
export function errorsIn(observed: readonly Observed[]): Waste[] {
  return observed.flatMap(({ call, seq, billed }): Waste | [] => {
    if (!hasErred(call)) return []
    const { tool, command } = originOf(call)
    const subject = errorLineOf(textOf(recordedObservationOf(call) ?? []), shellCommandOf(call) !== undefined)
    if (!subject) return []
    const isWasted = call === call.iteration.calls[0] && call.iteration.calls.every(hasErred)
    return {
      cause: { kind: 'repeated-error', tools: [tool], command, subject },
      seq,
      billed,
      cut: 1,
      calls: isWasted ? [billed] : [],
    }
  })
}
