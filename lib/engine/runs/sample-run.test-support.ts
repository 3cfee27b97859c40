import { asks, play, replies, testTool } from '../../loop/harness.test-support'
import { textContent } from '../../base/content'

export const REAL = { provider: 'openai', id: 'gpt-4o' }
export const UNPRICED = { provider: 'openai', id: 'not-yet-listed' }

/**
 * One synthetic turn through the real loop, with one call an iteration. Each of `calls` is
 * `{ tool, args, result, fails, ms }`, and the other options go into the scenario.
 */
export function sampleRun({
  message = 'Go.',
  answer = 'Done.',
  calls = [],
  at = Date.UTC(2027, 0, 1),
  ...scenario
} = {}) {
  let [now, next] = [at, 0]
  const reply = async () => {
    const { result = 'ok', fails = false, ms = 0 } = calls[next++]
    now += ms
    return { content: textContent(result), isError: fails }
  }
  const names = calls.map(({ tool = 'look_up' }) => tool)
  return play({
    message,
    scenario,
    clock: { now: () => now, after: () => () => {} },
    tools: [...new Set(names)].map((name) => testTool(name, reply)),
    model: replies(...calls.map(({ args }, index) => [asks(names[index], args ?? { page: index })]), answer),
  })
}
