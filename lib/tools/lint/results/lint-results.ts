import stringify from 'safe-stable-stringify'
import { preview } from '../../../base/format'
import type { Run } from '../../../trace/run'
import { stepOfCall } from '../../../trace/step'
import type { LintFinding } from '../finding'
import { RESULT_RULES } from './result-rules'
import { returnedIn } from './returned'

export interface ResultFinding extends LintFinding {
  tool: string
  /** The newest call that shows it. `args` is the start of its JSON. */
  call: { run: string; step: string; args: string }
  /** How many of the tool's calls show it. */
  calls: number
}

export interface ResultLint {
  findings: ResultFinding[]
  /** How many were read. */
  calls: number
}

/**
 * Gives one finding for each tool and rule. Add runs newest first: of equal calls only the newest counts, so calling a
 * mended tool again clears its finding. `nameOf` gives a called tool's name in the findings, or nothing to skip it.
 */
export function resultLinter(nameOf: (called: string) => string | undefined = (name) => name) {
  const seen = new Set<string>()
  const found = new Map<string, ResultFinding>()
  return {
    /** Yields after each call, so that a long run can be paused. */
    *add(id: string, run: Run): Generator<void> {
      for (const { call, returned } of returnedIn(run).toReversed()) {
        const tool = nameOf(returned.name)
        const args = stringify(returned.args)
        if (tool === undefined || seen.has(`${tool} ${args}`)) continue
        seen.add(`${tool} ${args}`)
        for (const { id: rule, severity, check } of RESULT_RULES) {
          const problem = check(returned)
          if (!problem) continue
          const proof = { run: id, step: stepOfCall(call), args: preview(args, 120) }
          const finding = found.get(`${rule} ${tool}`) ?? { tool, rule, severity, ...problem, call: proof, calls: 0 }
          found.set(`${rule} ${tool}`, { ...finding, about: 'tool', calls: finding.calls + 1 })
        }
        yield
      }
    },
    result: (): ResultLint => ({
      findings: RESULT_RULES.flatMap(({ id }) => [...found.values()].filter(({ rule }) => rule === id)),
      calls: seen.size,
    }),
  }
}
