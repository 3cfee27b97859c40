import { expect, test } from 'vitest'
import { layOut } from '@/components/state/run/layout'
import { blocks, chat, claudeLines, genAiTool, otlpOf, span } from '@/lib/import/samples.test-support'
import { jsonLines, read } from '@/lib/import/traces.test-support'
import { describeStep } from './describe-step'

async function drawn(file) {
  const { run } = await read(file)
  const { lines, nodes, byId } = layOut(run, () => true)
  expect(byId.size).toBe(nodes.length)
  const rows = lines.map(
    ({ depth, nodes: row }) => `${depth} ${row.map(({ step }) => describeStep(step).title).join(' | ')}`,
  )
  return { rows, lines, words: JSON.stringify(nodes.map(({ step }) => describeStep(step))), run }
}

test('a call with no result is drawn, and nothing is said to be running, checked or timed', async () => {
  const { rows, words } = await drawn(chat.slice(0, 3))
  expect(rows).toEqual(['0 Message', '0 Asks for weather | weather'])
  expect(words).toContain('no result')
  expect(words).not.toMatch(/working|our code| ms/i)
})

test('calls whose model call is not recorded get a row of their own', async () => {
  const { rows, lines } = await drawn(otlpOf([span('a1', '', 0, 1, genAiTool)]))
  expect([rows, lines[1].iteration]).toEqual([['0 Message', '0 weather | Result'], 1])
})

test('a sub-agent with no known caller is drawn where it began', async () => {
  const [main, side] = [claudeLines(blocks), claudeLines(blocks, { agentId: 'side', isSidechain: true })]
  const { rows, run } = await drawn(jsonLines([...main.slice(0, 3), ...side, main[3]]))
  const turn = ['Message', 'Asks for weather | weather | Result', 'Answers | Stopped: answered']
  expect(run.detached.size).toBe(1)
  expect(rows).toEqual([`0 ${turn[0]}`, `0 ${turn[1]}`, ...turn.map((row) => `1 ${row}`), `0 ${turn[2]}`])
})
