import { formatCount } from '../../base/format'
import { atOnce, mapInSteps, type Steps } from '../../cost/steps'
import type { ServerInstructions } from '../../scenario/setup'
import type { CountedTool } from '../../scenario/tool'
import { type LintFinding, type Problem, SEVERITIES } from './finding'
import { INSTRUCTIONS_RULES } from './instructions-rules'
import { NAME_RULES } from './name-rules'
import { type LintRule, subjectOf } from './rule'
import { SAFETY_RULES } from './safety-rules'
import { SCHEMA_RULES } from './schema-rules'
import { SIZE_RULES } from './size-rules'
import { WORDING_RULES } from './wording-rules'

/** Of one rule in one tool. */
const MOST_FINDINGS = 10

/** Errors, then warnings, then hints. */
export const RULES = Object.entries<LintRule>({
  ...NAME_RULES,
  ...SCHEMA_RULES,
  ...WORDING_RULES,
  ...SAFETY_RULES,
  ...SIZE_RULES,
  ...INSTRUCTIONS_RULES,
})
  .map(([id, rule]) => ({ id, ...rule }))
  .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))

function capped(problems: Problem[]): Problem[] {
  const last = problems[MOST_FINDINGS - 1]
  const more = problems.length - MOST_FINDINGS
  if (!last || more <= 0) return problems
  const message = `${last.message} This tool has ${formatCount(more)} more of the kind.`
  return [...problems.slice(0, MOST_FINDINGS - 1), { ...last, message }]
}

interface LintOptions {
  off?: readonly string[]
  /** The names that a model is sent together. Rules that compare tools leave out the others. */
  allowlist?: readonly string[]
  instructions?: readonly ServerInstructions[]
}

/** In the order of the rules. It needs nothing of Node, so the Tools page runs it too. */
export const lint = (catalog: readonly CountedTool[], options?: LintOptions): LintFinding[] =>
  atOnce(lintInSteps(catalog, options))

export function* lintInSteps(
  catalog: readonly CountedTool[],
  { off = [], allowlist, instructions = [] }: LintOptions = {},
): Steps<LintFinding[]> {
  const tools = yield* mapInSteps(catalog, subjectOf)
  const allowed = allowlist && new Set(allowlist)
  const sent = tools.filter(({ name }) => allowed?.has(name) ?? true)
  function* problemsOf(rule: LintRule): Steps<(Problem & { tool: string | null })[]> {
    if ('checkPairs' in rule) return yield* rule.checkPairs(sent)
    if ('checkCatalog' in rule) return [rule.checkCatalog(sent) || []].flat()
    if ('checkInstructions' in rule)
      return instructions
        .flatMap((given) => rule.checkInstructions(given, sent) || [])
        .map((problem) => ({ tool: null, ...problem }))
    const byTool = yield* mapInSteps(tools, (tool) =>
      capped([rule.check(tool) || []].flat()).map((problem) => ({ tool: tool.name, ...problem })),
    )
    return byTool.flat()
  }
  const findings: LintFinding[] = []
  for (const rule of RULES.filter(({ id }) => !off.includes(id))) {
    yield
    for (const { tool, ...problem } of yield* problemsOf(rule))
      findings.push({ tool, rule: rule.id, severity: rule.severity, ...problem, about: rule.about })
  }
  return findings
}
