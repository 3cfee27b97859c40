import { isJsonObject, valuesIn } from '../../../base/content'
import { pathOf } from '../../../trace/words/main-argument'
import { quote } from '../rule'
import { wordsOf } from '../words'
import { jsonOf } from './json-in'
import { type ResultRule, runsCode } from './result-rule'
import type { Returned } from './returned'

/** A longer text that begins like an error is more likely a log or an article. */
const MOST_ERROR_CHARS = 2000

const OPENS_AS_ERROR =
  /^\W{0,4}(?:(?:\w+ ){0,2}\w*(?:error|exception):|error (?:\d{3}\b|[a-z]+ing\b(?<!handling|reporting|logging|tracking)[^\n]*:)|(?:failed|unable) to |could not |invalid [a-z _]+[.:]|cannot [a-z]+ [^\n]*:|an? (?:\w+ )?error (?:has )?occurred|something went wrong|traceback \(most recent)/i
const IS_MISSING = /^[^\n]{0,200}\b(?:does not exist|not found)\.?$/i

function saysItFailed({ text, args }: Returned): boolean {
  const json = jsonOf(text)
  if (isJsonObject(json)) {
    const { error, success, ok, status, isError, ...rest } = json
    // A record of something else that failed, such as a job, has an id or many fields.
    if ('id' in rest || Object.keys(rest).length > 4 || success === true || ok === true) return false
    const hasError = error === true || (Boolean(error) && valuesIn(error ?? null).some(Boolean))
    return hasError || success === false || ok === false || isError === true || status === 'error'
  }
  const path = pathOf(args)
  // A file may hold any text, so there the error must name the file or the attempt.
  if (/\.(log|txt|out|err)$/i.test(path ?? '') && !text.includes(path ?? '') && !/^error \w+ing|ENOENT/i.test(text))
    return false
  return OPENS_AS_ERROR.test(text) || IS_MISSING.test(text.trim())
}

const CRASH =
  /traceback \(most recent|\n\s+at \S.*:\d+|cannot read propert|is not (?:a function|defined|iterable|subscriptable)|object has no attribute|nullpointer|\b(?:key|index)error\b|list index out of range|\[object Object\]/i

/** Words that any error could have. */
const EMPTY_WORDS = new Set(
  `a an the is was has with in to of while during not no error errors err exception failed failure fail fails unknown unexpected
  internal server occurred something went wrong request response status code http mcp tool call calling executing execution operation
  processing process invalid bad input argument arguments params parameters found forbidden unauthorized false true null undefined none
  could unable complete oops sorry fetch api`.split(/\s+/),
)

function wordsOfError({ text, name }: Returned): string[] {
  const json = jsonOf(text)
  const own = new Set(wordsOf(name))
  return wordsOf(json === undefined ? text : valuesIn(json).join(' ')).filter(
    (word) => !EMPTY_WORDS.has(word) && !own.has(word) && !/^\d+$/.test(word),
  )
}

const isFailure = (returned: Returned) =>
  returned.text.length <= MOST_ERROR_CHARS && !runsCode(returned) && saysItFailed(returned)

export const RESULT_ERROR_RULES = {
  'failure-as-success': {
    severity: 'warning',
    finds: 'A failure returned as a success',
    check: (returned) =>
      returned.isError === false &&
      isFailure(returned) && {
        message:
          'The result tells of a failure, but is not marked as one. Clients, retries and counts take it as a success.',
        evidence: quote(returned.text),
        fix: 'Set isError: true in an MCP result, answer with an error status over HTTP, or throw in JavaScript.',
      },
  },
  'dead-end-error': {
    severity: 'warning',
    finds: 'An error that gives no next step',
    check(returned) {
      const { text, isError } = returned
      if (!(isError ? !runsCode(returned) : isFailure(returned))) return undefined
      const isCrash = CRASH.test(text.slice(0, MOST_ERROR_CHARS))
      return (
        (isCrash || wordsOfError(returned).length === 0) && {
          message: `The error ${isCrash ? 'is a crash in the tool’s own code' : 'names no cause and no remedy'}, so a model can only guess or repeat the call.`,
          evidence: text.trim() ? quote(text) : 'It has no text',
          fix: 'Name the bad value and what to do: "No order 7. Call list_orders for the ids."',
        }
      )
    },
  },
} satisfies Record<string, ResultRule>
