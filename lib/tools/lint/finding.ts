import { plural } from '../../base/format'

export const SEVERITIES = ['error', 'warning', 'hint'] as const
export type Severity = (typeof SEVERITIES)[number]

export interface Problem {
  message: string
  /** What the rule saw: the author's own words, or a count. */
  evidence: string
  /** What to write instead. */
  fix: string
  /** The argument that it concerns, or the first of them. */
  argument?: string
}

export interface LintFinding extends Problem {
  /** Null for the catalog as a whole. */
  tool: string | null
  rule: string
  severity: Severity
  /** The part that it concerns, unless it names an argument. */
  about: 'name' | 'description' | 'tool'
}

export const countOf = (findings: readonly LintFinding[], severity: Severity): number =>
  findings.filter((finding) => finding.severity === severity).length

/** Such as "1 error, 3 warnings". Empty if there are none. */
export const tally = (findings: readonly LintFinding[], severities: readonly Severity[] = SEVERITIES): string =>
  severities
    .map((severity) => ({ severity, count: countOf(findings, severity) }))
    .flatMap(({ severity, count }) => (count > 0 ? plural(count, severity) : []))
    .join(', ')
