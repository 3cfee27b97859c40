import { formatCount } from '../../base/format'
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
  const [last, more] = [problems[MOST_FINDINGS - 1], problems.length - MOST_FINDINGS]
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
export function lint(
  catalog: readonly CountedTool[],
  { off = [], allowlist, instructions = [] }: LintOptions = {},
): LintFinding[] {
  const tools = catalog.map(subjectOf)
  const allowed = allowlist && new Set(allowlist)
  const sent = tools.filter(({ name }) => allowed?.has(name) ?? true)
  const problemsOf = (rule: LintRule) =>
    'checkInstructions' in rule
      ? instructions
          .flatMap((given) => rule.checkInstructions(given, sent) || [])
          .map((problem) => ({ tool: null, ...problem }))
      : 'checkCatalog' in rule
        ? [rule.checkCatalog(sent) || []].flat()
        : tools.flatMap((tool) =>
            capped([rule.check(tool) || []].flat()).map((problem) => ({ tool: tool.name, ...problem })),
          )
  return RULES.filter(({ id }) => !off.includes(id)).flatMap((rule) =>
    problemsOf(rule).map(({ tool, ...problem }) => ({
      tool,
      rule: rule.id,
      severity: rule.severity,
      ...problem,
      about: rule.about,
    })),
  )
}
