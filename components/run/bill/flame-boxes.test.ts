import { expect, test } from 'vitest'
import { sumOf } from '@/lib/base/sum'
import { billOf } from '@/lib/cost/bill'
import { flameOf } from '@/lib/cost/flame'
import { runOf } from '@/lib/cost/runs.test-support'
import { flameBoxes } from './flame-boxes'

const run = runOf([{ calls: Array.from({ length: 500 }, (_, n) => ({ tokens: n === 7 ? 50_000 : 100 })) }, {}])
const whole = flameOf(run, billOf(run))
const level = (boxes, depth) => boxes.filter(({ path }) => path.length === depth)

test('parts too thin to see are drawn as one, and still fill the part above', () => {
  const boxes = flameBoxes(whole, [])
  const calls = level(boxes, 2)
  expect(calls.map(({ part }) => part.name)).toEqual(['read', '499 smaller parts'])
  expect(sumOf(calls, ({ width }) => width)).toBeCloseTo(level(boxes, 1)[0].width, 9)
  expect(calls[1].left).toBeCloseTo(calls[0].width, 9)
})

test('of many narrow turns, none is split until it is zoomed', () => {
  const run = runOf(Array.from({ length: 60 }, () => ({ change: {}, usage: { inputTokens: 500 } })))
  const flame = flameOf(run, billOf(run))
  const boxes = flameBoxes(flame, [])
  expect(level(boxes, 2)).toEqual([])
  expect(level(flameBoxes(flame, boxes[1].path), 2).length).toBeGreaterThan(1)
})

test('zooming gives a part the whole width, and opens the smaller parts', () => {
  const smaller = level(flameBoxes(whole, []), 2)[1]
  const boxes = flameBoxes(whole, smaller.path)
  expect(boxes.slice(0, 3).map(({ width }) => width)).toEqual([1, 1, 1])
  expect(boxes[2].part.name).toMatch(/smaller parts/)
  expect(sumOf(level(boxes, 3), ({ width }) => width)).toBeCloseTo(1, 9)
})
