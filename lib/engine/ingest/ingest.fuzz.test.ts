import { expect, test, vi } from 'vitest'
import { damaged, faultsOf, pick, planted } from '../../base/mutations.test-support'
import { INGEST, testReceiver } from '../../http/otlp-http.test-support'
import { storedText } from '../../store/sqlite/stored-text.test-support'
import { soundRuns } from '../runs/runs.test-support'
import { requestsOf } from './otlp-senders.test-support'

/** Each sends the content of its calls as logs, apart from their spans. */
const SENDERS = ['openai-events', 'openai-details', 'genai-details', 'adk-events', 'claude-code-untraced'].map(
  requestsOf,
)

async function fuzz(cases, change, check = (_runs, _folder, _answers) => {}) {
  const { post, engine, folder } = await testReceiver()
  const logged = vi.spyOn(console, 'error')
  const faults = await faultsOf(cases, async (next) => {
    await engine.store.deleteRuns(await engine.store.ids({}))
    const requests = pick(SENDERS, next)
    const answers = []
    for (const { signal, body } of change(next(2) ? requests : requests.toReversed(), next)) {
      const response = await post(JSON.stringify(body), {}, signal)
      answers.push(await response.text())
      if (![200, 400].includes(response.status)) throw new Error(answers.at(-1))
    }
    check(await soundRuns(engine), folder, answers)
  })
  expect([...faults, ...logged.mock.calls]).toEqual([])
}

test('damaged logs or spans, before or after the sound ones, give a 400 or runs that open', () =>
  fuzz(40, (requests, next) => {
    const { signal, body } = pick(requests, next)
    return requests.toSpliced(next(requests.length + 1), next(2), { signal, body: damaged(body, next) })
  }))

test('a token anywhere in logs or spans is kept nowhere', () =>
  fuzz(
    10,
    (requests, next) => requests.map(({ signal, body }) => ({ signal, body: planted(body, INGEST, next) })),
    (runs, folder, answers) => {
      const [leak] = new RegExp(`.{0,40}${INGEST}`).exec(JSON.stringify([runs, answers]) + storedText(folder)) ?? []
      if (leak) throw new Error(leak)
    },
  ))
