import { expect, test } from 'vitest'
import { priced, runOf } from '../../cost/runs.test-support'
import { summaryOf } from '../../cost/summary'
import { textContent } from '../../base/content'
import { describeRun } from './describe-run'

function described(model) {
  const run = runOf([{ calls: [{ tokens: 11_996 }] }, { calls: [{}] }, { calls: [{}] }, { calls: [{}] }, {}], { model })
  const [fat] = run.calls.values()
  fat.attempts.push({ ended: { result: textContent('word '.repeat(11_996)) } })
  for (const tool of run.main.setup.catalog) tool.source = { kind: 'canned', name: tool.name }
  return describeRun(summaryOf('id', run), run).replace(/ +/g, ' ')
}

test('prints the bill by kind, the costliest observations and the findings', () => {
  const text = described(priced('scripted'))
  expect(text).toMatch(/^Catalog [\d,]+ \$[\d.]+ [\d.]+%\n 1 tool never called /m)
  expect(text).toContain('Costliest observations Each send Sends Tokens Cost Share\nread 12,000 4 48,000 $0.144')
  expect(text).toContain('Findings\n- An observation of 12,000 tokens from read was sent 4 times.')
  expect(text).toContain('example price')
})

test('shows no money for a model with no price', () => {
  const text = described(priced('openai', 'gpt-unheard-of'))
  expect(text).toContain('Cost no price')
  expect(text).not.toContain('$')
})
