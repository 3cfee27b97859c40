import { seededRandom } from '../random'
import { evidenceOf } from './evidence'
import { findingOf, moreTasksFor } from './finding'

export const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())

/**
 * A made-up agent, which draws one task's pair of outcomes. `steady` tasks pass or fail alike under both variants, but
 * for the true loss; otherwise each attempt is a fresh draw. Costs are log-normal, and `ratio` is the true ratio of costs
 * per success. With `blowUp`, that share of tasks costs the variant 20 times as much as its others.
 */
export const agentOf =
  ({ success = 0.9, loss = 0, ratio = 0.5, steady = true, repeats = 1, blowUp = 0 }) =>
  (random) => {
    const [hardness, size] = [random(), Math.exp(normal(random))]
    const outcome = (rate, price) => {
      let passed = 0
      for (let repeat = 0; repeat < repeats; repeat++) passed += Number((steady ? hardness : random()) < rate)
      return { success: passed / repeats, cost: price * size * Math.exp(0.3 * normal(random)) }
    }
    const tail = (random() < blowUp ? 20 : 1) / (1 + 19 * blowUp)
    return [outcome(success, 1), outcome(success - loss, (tail * ratio * (success - loss)) / success)]
  }

/**
 * Runs experiments in which someone starts with 12 tasks and adds more until a variant ships, all are refused or `most`
 * tasks have run. They add `step` tasks each time, or else as many as the verdict asks for.
 */
export function simulate(agent, { experiments, variants = 1, most = 1000, step, seed = 1 }) {
  const [random, terms] = [seededRandom(seed), { loss: 0.05, comparisons: variants }]
  const ends = Array.from({ length: experiments }, () => {
    const arms = Array.from({ length: variants }, () => [])
    let wasRefused = false
    for (let [tasks, looks] = [12, 1]; ; looks++) {
      for (const pairs of arms) while (pairs.length < tasks) pairs.push(agent(random))
      const findings = arms.map((pairs) => findingOf(evidenceOf(pairs, terms.loss), terms))
      const [open, isShipped] = [findings.indexOf('undecided'), findings.includes('ship')]
      wasRefused ||= findings.some((finding) => finding !== 'ship' && finding !== 'undecided')
      if (isShipped || open < 0 || tasks === most) return { isShipped, wasRefused, tasks, looks }
      tasks = Math.min(most, tasks + (step ?? moreTasksFor(arms[open], terms) ?? most))
    }
  })
  const share = (key) => ends.filter((end) => end[key]).length / experiments
  const median = (key) => ends.map((end) => end[key]).toSorted((a, b) => a - b)[experiments >> 1]
  return { shipped: share('isShipped'), refused: share('wasRefused'), tasks: median('tasks'), looks: median('looks') }
}
