import { onTestFinished } from 'vitest'
import { startMockProvider } from '../../../e2e/support/mock-provider'
import { compareReportOf } from '../../experiments/compare/report'
import { notesOf } from '../../experiments/compare/report-words'
import { verdictOf } from '../../experiments/verdict/verdict'
import { Limit } from '../../experiments/attempt'
import { ConsentError } from '../access'
import { Access } from '../access-schema'
import { compare } from './compare'
import { loadExperiment, startExperiment } from './experiments'
import { testEngine } from '../runs/runs.test-support'
import { requestContext } from '../engine'

export const PRICE = { input: 3, output: 15, cacheRead: 0.3 }

export async function mockModel(respond, price = PRICE) {
  const mock = await startMockProvider(respond)
  onTestFinished(() => mock.close())
  return { mock, model: { provider: 'compatible', id: 'mock-large', baseUrl: mock.url, price: price ?? undefined } }
}

/** Agrees to each command and address that is asked about. */
export async function start(engine, experiment, { approve, limit, access = Access.parse({}) } = {}) {
  try {
    const context = requestContext(engine, access)
    const spec = await compare.resolve(context, { experiment, approve })
    return { ...(await startExperiment(context, compare, spec, Limit.parse(limit))), context }
  } catch (error) {
    if (!(error instanceof ConsentError)) throw error
    return start(engine, experiment, {
      approve,
      limit,
      access: { ...access, agreed: [...access.agreed, ...error.uses] },
    })
  }
}

export async function outcomeOf(engine, { id, done }) {
  await done
  const experiment = await loadExperiment(engine, id)
  const report = compareReportOf(experiment)
  const [passed, notes] = [report.variants.map((variant) => variant.passed), notesOf(experiment, report).join('\n')]
  return { engine, id, experiment, report, passed, notes, verdict: verdictOf(experiment, report) }
}

export async function run(experiment, options = {}) {
  const engine = options.engine ?? (await testEngine()).engine
  return outcomeOf(engine, await start(engine, experiment, options))
}
