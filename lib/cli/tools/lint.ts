import { z } from 'zod'
import { groupBy } from '../../base/sum'
import { plural, preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { countOf, type LintFinding, tally } from '../../tools/lint/finding'
import { ALL_RULES } from '../../tools/lint/all-rules'
import { lint } from '../../tools/lint/lint'
import { readForLint } from '../../tools/lint/read-for-lint'
import type { ResultFinding } from '../../tools/lint/results/lint-results'
import type { CountedTool } from '../../scenario/tool'
import { type Printed, table } from '../terminal/printed'
import { readTextFile } from '../files/read-text-file'
import type { ScenarioFlags } from '../scenario-flags'

interface LintFlags extends Pick<ScenarioFlags, 'mcp' | 'mcpConfig' | 'header' | 'env' | 'off'> {
  scenario?: string
  trust?: boolean
  hints?: boolean
  rules?: boolean
  runs?: boolean
  run?: string[]
  maxWarnings?: string
}

const Count = z.string().regex(/^\d+$/, 'expected a whole number').transform(Number)

function known(off: string[] = []): string[] {
  const stray = off.find((name) => !ALL_RULES.some(({ id }) => id === name))
  if (stray !== undefined) throw new InputError(`There is no lint rule "${stray}". See turnscope lint --rules.`)
  return off
}

async function toolsOfFile(file: string): Promise<CountedTool[]> {
  const text = await readTextFile(file)
  try {
    return readForLint(text)
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error
  }
}

/** The set-up that the Tools page would show. The engine is loaded only here, so that a file alone is quick. */
async function setupOf({ scenario: name, trust, mcp, mcpConfig, header, env }: LintFlags) {
  if (name === undefined && !mcp && !mcpConfig) return undefined
  const [{ requestContext, withEngine }, { agreeTo, loadScenario }, { applyFlags }, { openScenario }] =
    await Promise.all([
      import('../../engine/engine'),
      import('../run'),
      import('../scenario-flags'),
      import('../../engine/turns/open-scenario'),
    ])
  return withEngine(async (engine) => {
    // No model is called, so none needs a key.
    const base = { ...(await loadScenario(engine, name)), cheaper: undefined }
    const { scenario, access } = await applyFlags(base, { mcp, mcpConfig, header, env, model: 'scripted' })
    await agreeTo(scenario, access, trust)
    return (await openScenario(requestContext(engine, access), scenario)).resolve().setup
  })
}

/** What the catalog's tools returned in stored runs, or with no catalog what every tool did. */
async function resultsOf({ runs, run }: LintFlags, catalog: CountedTool[]) {
  if (!runs && !run) return undefined
  const [{ withEngine }, { lintRuns }] = await Promise.all([
    import('../../engine/engine'),
    import('../../engine/runs/lint-runs'),
  ])
  const tools = catalog.length > 0 ? catalog.map(({ name }) => name) : undefined
  const results = await withEngine((engine) => lintRuns(engine, { tools, runs: run }))
  if (results.calls > 0) return results
  throw new InputError(
    `No ${run ? 'such' : 'stored'} run holds a result of ${tools ? 'these tools' : 'a tool'}. Call one by hand on the Tools page, or run, record or import a turn that does.`,
  )
}

const proofOf = ({ tool, call, calls }: ResultFinding) =>
  `    call:  ${preview(tool)} ${call.args} in run ${call.run}${calls > 1 ? `, and ${plural(calls - 1, 'other call')}` : ''}`

function describe(findings: (LintFinding | ResultFinding)[]): string[] {
  return [...groupBy(findings, ({ tool }) => tool)].map(([tool, own]) =>
    [
      tool === null ? 'The whole catalog' : preview(tool, 130),
      ...own.flatMap((finding) => [
        `  ${finding.severity.padEnd(7)}  ${preview(finding.message, 500)} [${finding.rule}]`,
        ...('call' in finding ? [proofOf(finding)] : []),
        `    seen:  ${preview(finding.evidence, 500)}`,
        `    fix:   ${preview(finding.fix, 500)}`,
      ]),
    ].join('\n'),
  )
}

function listRules(): Printed {
  const rules = ALL_RULES.map(({ id, severity, finds }) => ({ rule: id, severity, finds }))
  return { json: { rules }, text: table([['Rule', 'Severity', 'Finds'], ...rules.map(Object.values<string>)]) }
}

export async function lintCommand(files: string[], flags: LintFlags): Promise<Printed> {
  if (flags.rules) return listRules()
  const off = known(flags.off)
  const mostWarnings =
    flags.maxWarnings === undefined ? Infinity : parseWith(Count, flags.maxWarnings, '--max-warnings')
  const filed = (await Promise.all(files.map(toolsOfFile))).flat()
  const setup = await setupOf(flags)
  const catalog = [...filed, ...(setup?.catalog ?? [])]
  const results = await resultsOf(flags, catalog)
  if (catalog.length === 0 && !results)
    throw new InputError('There are no tools to lint. Name a catalog file, or pass --mcp, --scenario or --runs.')

  const allOff = [...off, ...known(setup?.scenario.lint?.off)]
  const findings = lint(catalog, {
    off: allOff,
    allowlist: setup && [...filed.map(({ name }) => name), ...setup.allowlist],
    instructions: setup?.system.instructions,
  })
  findings.push(...(results?.findings ?? []).filter(({ rule }) => !allOff.includes(rule)))
  const read = [
    catalog.length > 0 && plural(catalog.length, 'tool'),
    results && `${plural(results.calls, 'result')} from ${plural(results.runs, 'run')}`,
  ]
  const shown = findings.filter(({ severity }) => flags.hints || severity !== 'hint')
  const isOver = countOf(findings, 'warning') > mostWarnings
  const summary = [
    `${tally(findings) || 'No findings'} in ${read.filter(Boolean).join(' and ')}.`,
    isOver && `--max-warnings allows ${mostWarnings}.`,
    shown.length < findings.length && 'Pass --hints to see the hints.',
  ]
  return {
    json: { findings: findings.map(({ about: _, ...finding }) => finding) },
    text: [...describe(shown), summary.filter(Boolean).join(' ')].join('\n\n'),
    status: isOver || countOf(findings, 'error') > 0 ? 1 : 0,
  }
}
