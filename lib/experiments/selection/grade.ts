import { validateArgs } from '../../guards/validate-args'
import { preview } from '../../base/format'
import { argsOf, type CallPart } from '../../trace/reply'
import type { ToolContract } from '../../scenario/tool'
import { answersOf, callsLabel, type Case, type ExpectedCall, expectedLabel } from './case'
import { mismatch } from './check-args'
import type { GradedDecision } from './selection'

export interface AskedCall extends Pick<CallPart, 'name' | 'rawArgs' | 'damage'> {
  /** Absent when the model was sent no such tool. */
  tool?: Pick<ToolContract, 'parameters' | 'identity'>
}

/** The loop fills in a personal tool's identity, so that argument is not graded. Nor is a null that the case allows. */
function schemaProblem(call: AskedCall, expected: ExpectedCall[]): string | undefined {
  const args = argsOf(call)
  if (!args) return `the arguments are not one complete JSON object: ${preview(call.rawArgs)}`
  const { parameters = {}, identity = {} } = call.tool ?? {}
  const isOwn = (name: unknown) => !Object.hasOwn(identity, String(name))
  const allowsNull = (name: string) =>
    expected.some(({ args: checks = {} }) => name in checks && !mismatch(checks[name] ?? null, null))
  const { required } = parameters
  const problem = validateArgs(
    Array.isArray(required) ? { ...parameters, required: required.filter(isOwn) } : parameters,
    Object.fromEntries(
      Object.entries(args).filter(([name, value]) => isOwn(name) && !(value === null && allowsNull(name))),
    ),
  )
  // A schema that cannot be used is not the model's mistake.
  return problem?.startsWith("the tool's schema") ? undefined : problem
}

/** Gives each expected call a call of its own, in any order (Kuhn's matching), and says why one has none. */
function unmatched(expected: ExpectedCall[], calls: AskedCall[]): string | undefined {
  const problems = expected.map(({ name, args = {} }) =>
    calls.map((call) => (call.name === name ? mismatch(args, argsOf(call) ?? {}) : null)),
  )
  const owners = new Map<number, number>()
  const place = (wanted: number, seen: Set<number>): boolean =>
    calls.some((_, index) => {
      if (problems[wanted]?.[index] !== undefined || seen.has(index)) return false
      const owner = owners.get(index)
      if (owner !== undefined && !place(owner, seen.add(index))) return false
      owners.set(index, wanted)
      return true
    })
  const left = problems.filter((_, wanted) => !place(wanted, new Set()))
  return left[0]?.find((problem, index) => problem && !owners.has(index)) ?? undefined
}

export function grade(given: Case, calls: AskedCall[]): Pick<GradedDecision, 'outcome' | 'why'> {
  const unknown = calls.find(({ tool }) => !tool)
  if (unknown) return { outcome: 'wrong-tool', why: `It was sent no tool named ${preview(unknown.name)}.` }
  const fitting = answersOf(given).filter((answer) => callsLabel(answer) === callsLabel(calls))
  if (fitting.length === 0)
    return { outcome: calls.length === 0 ? 'no-tool' : 'wrong-tool', why: `Expected ${expectedLabel(given)}.` }
  const problems = fitting.map((answer) => unmatched(answer, calls))
  const why =
    calls.map((call) => schemaProblem(call, fitting.flat())).find(Boolean) ??
    (problems.every(Boolean) ? problems[0] : undefined)
  return why ? { outcome: 'bad-arguments', why: `${why.charAt(0).toUpperCase()}${why.slice(1)}.` } : { outcome: 'pass' }
}
