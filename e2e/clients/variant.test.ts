// Run by `npm run clients`, which installs the clients and cuts off the network.
import { expect, test } from 'vitest'
import { totalsOf } from '../../lib/proxy/recording/recording.test-support'
import { type Respond, script } from '../support/mock-provider'
import { ANSWER, CASES } from './cases'
import { startCase } from './start-case'

const NOTE = Array.from({ length: 100 }, (_, line) => `Line ${line}: station ${line} reports snow.`).join('\n')

/** The model fetches alone, then beside the client's own call, and then alone again before it answers. */
const fetching =
  (respond: Respond): Respond =>
  async (request, index) => {
    const first = await respond({ ...request, items: request.items.filter(({ kind }) => kind !== 'result') }, index)
    if (!first.calls) return first
    const result = /r\d{12}/.exec(request.raw)?.[0]
    const fetch = (page: number) => ({ name: 'read_result', args: { result, page } })
    const replies = script(
      first,
      { reasoning: 'I need more.', text: 'Reading on.', calls: [fetch(2)] },
      { reasoning: 'And both.', text: 'Asking again.', calls: [fetch(3), ...first.calls] },
      { calls: [fetch(4)] },
      { text: ANSWER },
    )
    return replies(request, index)
  }

const PLAIN = CASES.filter(({ calls, retries }) => !retries && calls[1] === 0)

test.for(PLAIN.map((each) => [each.name, each]))('%s, under window', async ([, given]) => {
  const { mock, turnscope } = await startCase({ ...given, respond: fetching(given.respond) })
  const args = ['record', '--json', '--policy', 'window:200', '--', ...given.command]
  const recorded = await turnscope('laptop', args, mock.env, NOTE)
  expect(recorded.status, recorded.said).toBe(0)

  const { runs } = JSON.parse(recorded.stdout)
  expect.soft([runs.at(-1).answer, totalsOf(runs)]).toEqual([ANSWER, mock.totals()])
  const requests = mock.requests.filter(({ tools }) => tools.includes('read_result'))
  expect(requests).toHaveLength(5)
  for (const [index, { items }] of requests.slice(0, -1).entries())
    expect.soft(requests[index + 1].items.slice(0, items.length)).toEqual(items)
  const texts = requests[4].items.map(({ text }) => text)
  expect.soft(texts.filter((text) => /Reading on|Asking again/.test(text))).toEqual(['Reading on.', 'Asking again.'])
  if (given.readsNote) expect(texts.join().match(/(?<=\[Page )\d/g)).toEqual(['1', '2', '3', '1', '4'])
})
