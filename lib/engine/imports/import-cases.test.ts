import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { sumOf } from '../../base/sum'
import { summaryOf } from '../../cost/summary'
import { importTrace } from './import-trace'
import { overviewOf } from '../runs/overview'
import { loadRun } from '../runs/runs'
import { listRuns } from '../runs/list-runs'
import { temporaryFolder, testEngine } from '../runs/runs.test-support'

/*
 * Each case is a file, or a folder of files, with what its runs add up to. `version-1.db.gz` is a database into which
 * version 1 imported them all, and then the rotated log as one file.
 */
const folder = join(import.meta.dirname, 'trace-cases')
const cases = Object.entries<any>(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')))

function filesOf(name) {
  const path = join(folder, name)
  const paths = statSync(path).isFile() ? [path] : readdirSync(path).map((file) => join(path, file))
  return paths.map((file) => readFileSync(file))
}

async function totalsOf(engine) {
  const { runs } = await listRuns(engine)
  const summaries = await Promise.all(runs.map(async ({ id }) => summaryOf(id, await loadRun(engine, id))))
  const costUsd = sumOf(summaries, (summary) => summary.costUsd ?? 0)
  const modelCalls = sumOf(summaries, (summary) => summary.modelCalls)
  expect(sumOf(runs, (run) => run.costUsd ?? 0)).toBeCloseTo(costUsd, 9)
  expect((await overviewOf(engine, {})).totals.usd).toBeCloseTo(costUsd, 9)
  expect(sumOf(runs, (run) => run.modelCalls)).toBe(modelCalls)
  return {
    runs: runs.length,
    costUsd: Number(costUsd.toFixed(9)),
    modelCalls,
    mostModelCalls: Math.max(...summaries.map((summary) => summary.modelCalls)),
    toolCalls: sumOf(summaries, (summary) => summary.toolCalls.length),
    inputTokens: sumOf(summaries, (summary) => summary.estimatedUsage.inputTokens),
    outputTokens: sumOf(summaries, (summary) => summary.estimatedUsage.outputTokens),
    billedTokens: sumOf(summaries, ({ toolCalls }) => sumOf(toolCalls, (call) => call.billedTokens ?? 0)),
  }
}

test.each(cases)('%s adds up in either order, and importing it again changes nothing', async (name, expected) => {
  const { why: _, leastOutputTokens = 0, leastBilledTokens = 0, ...exact } = expected
  const files = filesOf(name)
  for (const order of files.length > 1 ? [files, files.toReversed()] : [files]) {
    const { engine } = await testEngine()
    for (const file of order) await importTrace(engine, file)
    const totals = await totalsOf(engine)
    expect(totals).toMatchObject(exact)
    expect(totals.outputTokens).toBeGreaterThanOrEqual(leastOutputTokens)
    expect(totals.billedTokens).toBeGreaterThanOrEqual(leastBilledTokens)
    for (const file of files)
      expect(new Set((await importTrace(engine, file)).runs.map(({ outcome }) => outcome))).toEqual(
        new Set(['unchanged']),
      )
    expect(await totalsOf(engine)).toEqual(totals)
  }
})

test('importing the files again mends what version 1 stored from them, and leaves no duplicate', async () => {
  const home = temporaryFolder()
  writeFileSync(join(home, 'turnscope.db'), gunzipSync(readFileSync(join(folder, 'version-1.db.gz'))))
  const rows = []
  for (const { engine } of [await testEngine(home), await testEngine()]) {
    for (const file of [...cases.map(([name]) => name), 'twelve-calls.json'].flatMap(filesOf))
      await importTrace(engine, file)
    const { runs } = await listRuns(engine)
    rows.push(
      runs.map(({ source, title, modelCalls, tokens }) => [source, title, modelCalls, tokens].join()).toSorted(),
    )
  }
  expect(rows[0]).toEqual(rows[1])
})
