// Every check, cheapest first. A failure does not hide the checks after it.
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { install } from './install.js'
import { binOf, node, readJson } from './run.js'

install()
const { installBrowser } = await import('./browser.js')

const reports = mkdtempSync(join(tmpdir(), 'turnscope-reports-'))
process.once('exit', () => rmSync(reports, { recursive: true, force: true }))
const report = join(reports, 'report.json')
const total = { passed: 0, failed: 0, skipped: 0 }
const failures = []

/** A test runner counts as its tests, which `countsOf` reads from its report. Any other check counts as one. */
function check(name, args, countsOf) {
  console.log(`\n== ${name}`)
  rmSync(report, { force: true })
  const ok = node(args, { stdio: 'inherit', env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report } })
  const counts = countsOf && existsSync(report) ? countsOf(readJson(report)) : { passed: Number(ok) }
  total.passed += counts.passed
  total.skipped += counts.skipped ?? 0
  total.failed += counts.failed || Number(!ok)
  if (!ok) failures.push(name)
  return ok
}

const vitestCounts = ({ numPassedTests: passed, numFailedTests: failed, numTotalTests }) => ({
  passed,
  failed,
  skipped: numTotalTests - passed - failed,
})
const playwrightCounts = ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected, skipped: stats.skipped })

check('Format (npm run format mends it)', [binOf('oxfmt'), '--check'])
check('Route types', [binOf('next'), 'typegen'])
check('Lint', [binOf('oxlint')])
check('Types', [binOf('typescript', 'tsc')])
const vitest = [binOf('vitest'), 'run', '--allowOnly=false', '--reporter=default', '--reporter=json']
check('Unit tests', [...vitest, `--outputFile.json=${report}`], vitestCounts)
if (check('Build', ['scripts/build.js'])) {
  installBrowser()
  const playwright = [binOf('@playwright/test', 'playwright'), 'test', '--forbid-only', '--reporter=list,json']
  check('Browser and package tests', playwright, playwrightCounts)
}

if (failures.length > 0) console.log(`\nFailed: ${failures.join('; ')}`)
console.log(`\n${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`)
process.exitCode = failures.length > 0 ? 1 : 0
