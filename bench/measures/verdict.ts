import { seededRandom } from '../../lib/experiments/random'
import { meanChange } from '../../lib/experiments/unpaired'
import { agentOf, normal, simulate } from '../../lib/experiments/verdict/simulate.test-support'
import { atMost, type Row } from '../support/table'

const EXPERIMENTS = 1000

/** Variants that must not ship, tried by someone who looks after every 12 tasks and hopes that one will. */
const BAD = [
  ['loses 5 points, on the same tasks each time', { loss: 0.05 }, 1],
  ['loses 5 points, at random', { loss: 0.05, steady: false }, 1],
  ['is one of four that each lose 5 points', { loss: 0.05 }, 4],
  ['saves nothing', { ratio: 1 }, 1],
  ['saves nothing, because 1 task in 20 costs 20 times as much', { ratio: 1, blowUp: 0.05 }, 1],
  ['saves nothing, because 1 task in 50 costs 20 times as much', { ratio: 1, blowUp: 0.02 }, 1],
  ['saves nothing, because 1 task in 100 costs 20 times as much', { ratio: 1, blowUp: 0.01 }, 1],
] as const

/** Tried by someone who adds as many tasks as the verdict asks for. */
const OTHERS = [
  ['saves 80%', { ratio: 0.2 }],
  ['saves 50%', {}],
  ['saves 20%', { ratio: 0.8 }],
  ['saves 50%, and 1 attempt in 10 fails at random', { steady: false }],
  ['saves 50%, and 1 attempt in 10 fails at random, with 3 repeats', { steady: false, repeats: 3 }],
  ['loses 20 points', { loss: 0.2 }],
  ['costs 30% more', { ratio: 1.3 }],
] as const

const random = seededRandom(1)
const logNormal =
  (spread: number, mean = 1) =>
  () =>
    mean * Math.exp(spread * normal(random) - spread ** 2 / 2)
const rarelyDear = () => logNormal(0.3)() * (random() < 0.1 ? 100 : 1)

/** A run's cost before and after, for the comparison on the Runs page. */
const PERIODS = [
  ['no change, σ = 1', logNormal(1), logNormal(1)],
  ['no change, σ = 3', logNormal(3), logNormal(3)],
  ['no change, 1 run in 10 costs 100 times as much', rarelyDear, rarelyDear],
  ['the same mean, σ from 2 to 0.5', logNormal(2), logNormal(0.5)],
  ['50% less, σ = 1', logNormal(1), logNormal(1, 0.5)],
  ['86% less, σ = 1.5', logNormal(1.5), logNormal(1.5, 0.14)],
] as const

const percent = (share: number) => `${(share * 100).toFixed(1)}%`

export async function* verdict(): AsyncGenerator<Row> {
  for (const [words, agent, variants] of BAD) {
    const { shipped } = simulate(agentOf(agent), { experiments: EXPERIMENTS, variants, step: 12 })
    yield atMost(`Shipped: a variant that ${words}`, shipped * 100, 5, '%')
  }
  for (const [words, agent] of OTHERS) {
    const { shipped, refused, tasks, looks } = simulate(agentOf(agent), { experiments: EXPERIMENTS })
    const result = `${percent(shipped)} shipped, ${percent(refused)} refused; median ${tasks} tasks in ${looks} rounds`
    yield { measure: `A variant that ${words}`, result }
  }
  for (const [words, before, after] of PERIODS) {
    const isClaimed = (length: number) =>
      meanChange(Array.from({ length }, before), Array.from({ length }, after)).direction !== 'unclear'
    const claims = (runs: number) => Array.from({ length: EXPERIMENTS }, () => isClaimed(runs)).filter(Boolean).length
    const result = [10, 30, 100].map((runs) => `${percent(claims(runs) / EXPERIMENTS)} with ${runs} runs`).join(', ')
    yield { measure: `A difference in cost is claimed: ${words}`, result }
  }
}
