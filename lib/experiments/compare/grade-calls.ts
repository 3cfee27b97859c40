import stringify from 'safe-stable-stringify'
import { plural, preview } from '../../base/format'
import { groupBy } from '../../base/sum'
import type { Call } from '../../trace/run'
import { mismatch } from '../selection/check-args'
import type { Graded } from './comparison'
import type { TaskCheck } from './design'

const isTo = (name: string) => (call: Call) => [call.request.name, call.tool?.source.name].includes(name)
const hasRun = ({ attempts }: Call) => attempts.length > 0
const nameOf = ({ request }: Call) => request.name

const whatRan = (calls: Call[]): string =>
  calls.some(hasRun) ? `it called ${preview(calls.filter(hasRun).map(nameOf).join(', '), 200)}` : 'no tool ran'

/** Why a tool did not run. */
function whyNot(name: string, calls: Call[]): string {
  const asked = calls.findLast(isTo(name))
  return asked ? `it asked for ${name}, which was ${asked.observed?.outcome ?? 'not run'}` : whatRan(calls)
}

const graded = (check: string, why: string | false | undefined): Graded =>
  why ? { check, passed: false, why } : { check, passed: true }

function outOfOrder(order: string[], calls: Call[]): string | undefined {
  let rest = calls.filter(hasRun)
  for (const [index, name] of order.entries()) {
    const place = rest.findIndex(isTo(name))
    if (place < 0)
      return calls.filter(hasRun).some(isTo(name))
        ? `${name} did not follow ${order[index - 1]}: ${whatRan(calls)}`
        : whyNot(name, calls)
    rest = rest.slice(place + 1)
  }
  return undefined
}

function wrongArguments({ tool, args }: NonNullable<TaskCheck['calledWith']>, calls: Call[]): string | false {
  const own = calls.filter(hasRun).filter(isTo(tool))
  const problems = own.map(({ requestedArgs }) => mismatch(args, requestedArgs ?? {}))
  if (own.length === 0) return whyNot(tool, calls)
  return problems.every(Boolean) && `${own.length > 1 ? `in the last of ${own.length} calls, ` : ''}${problems.at(-1)}`
}

function tooMany({ tool, count }: NonNullable<TaskCheck['maxCalls']>, calls: Call[]): string | false {
  const own = tool === undefined ? calls : calls.filter(isTo(tool))
  const each = [...groupBy(own, nameOf)].map(([name, { length }]) => `${name} × ${length}`)
  return own.length > count && `it asked for ${own.length}${tool ? '' : `: ${preview(each.join(', '), 200)}`}`
}

/** A check of the tool calls, with what happened instead if it fails. Undefined for any other check. */
export function gradeCalls(check: TaskCheck, calls: Call[]): Graded | undefined {
  const { called, notCalled, order, calledWith, maxCalls } = check
  if (called) return graded(`Calls ${called}`, !calls.filter(hasRun).some(isTo(called)) && whyNot(called, calls))
  if (notCalled) return { check: `Never asks for ${notCalled}`, passed: !calls.some(isTo(notCalled)) }
  if (order) return graded(`Calls ${order.join(', then ')}`, outOfOrder(order, calls))
  if (calledWith)
    return graded(
      `Calls ${calledWith.tool} with ${preview(stringify(calledWith.args))}`,
      wrongArguments(calledWith, calls),
    )
  if (!maxCalls) return undefined
  const { tool, count } = maxCalls
  return graded(`At most ${plural(count, 'call')}${tool ? ` to ${tool}` : ''}`, tooMany(maxCalls, calls))
}
