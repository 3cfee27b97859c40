import { expect, test } from 'vitest'
import { batched } from './in-batches'

test('those who ask during a statement share the next one, and a failure is only that batch’s', async () => {
  const batches = []
  const double = batched(async (numbers) => {
    batches.push(numbers)
    if (numbers.includes(0)) throw new Error('lost')
    return (number) => number * 2
  })
  const [failed, ...rest] = [0, 1, 2, 3].map(double)
  await expect(failed).rejects.toThrow('lost')
  expect([await Promise.all(rest), batches]).toEqual([
    [2, 4, 6],
    [[0], [1, 2, 3]],
  ])
})
