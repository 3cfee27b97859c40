import { formatUsd } from '../base/format'
import { type Experiment, STOP_WORDS } from './experiment'
import { escapeMarkup } from './report-html'
import { type Block, formatRate } from './report-text'

/** One condition that decides the exit status. */
export interface Gate {
  /** A variant's name, or the experiment's. */
  subject: string
  name: string
  /** Absent if it holds. */
  problem?: string
  /** The runs to look at when it fails. */
  detail?: string
}

interface Tried {
  name: string
  rate: number | null
  trials: number
  errors: number
}

export const finishedGate = ({ name, stop }: Experiment<unknown, unknown>): Gate => ({
  subject: name,
  name: 'Finishes',
  problem:
    stop?.reason === 'finished' ? undefined : `${STOP_WORDS[stop?.reason ?? 'failed']}. ${stop?.message ?? ''}`.trim(),
})

/** A figure from the few attempts that the provider happened to answer passes nothing. */
const tooFew = ({ name }: Tried) => `${name} has too few answers to be judged.`

export function successGate(variant: Tried, minPass: number | undefined): Gate {
  const { name, rate, trials, errors } = variant
  const gate = { subject: name, name: minPass === undefined ? 'Has answers' : `Passes at least ${formatRate(minPass)}` }
  if (rate === null || (minPass !== undefined && errors > trials)) return { ...gate, problem: tooFew(variant) }
  if (minPass === undefined || rate + 1e-9 >= minPass) return gate
  return { ...gate, problem: `${name} passed ${formatRate(rate)}, below --min-pass ${formatRate(minPass)}.` }
}

/** `meanUsd` is null if any of the variant's tokens have no price. An unknown cost never passes. */
export function costGate(variant: Tried, meanUsd: number | null, most: number): Gate {
  const { name, trials, errors } = variant
  const gate = { subject: name, name: `Costs at most ${formatUsd(most)} a run` }
  if (trials === 0 || errors > trials) return { ...gate, problem: tooFew(variant) }
  if (meanUsd === null)
    return {
      ...gate,
      problem: `${name} used a model with no known price. Set one with: turnscope prices set MODEL IN,OUT`,
    }
  if (meanUsd <= most * (1 + 1e-9)) return gate
  return { ...gate, problem: `${name} cost ${formatUsd(meanUsd)} a run, above --max-mean-cost ${formatUsd(most)}.` }
}

export const gatesBlock = (gates: Gate[]): Block => [
  ['Gate', 'Of', 'Result'],
  ...gates.map(({ name, subject, problem }) => [name, subject, problem ? `Failed: ${problem}` : 'Passed']),
]

/** A test case for each gate, so that the file fails exactly when the command does. */
export function junitOf(suite: string, gates: Gate[]): string {
  const counts = `name="${escapeMarkup(suite)}" tests="${gates.length}" failures="${gates.filter(({ problem }) => problem).length}" errors="0"`
  const cases = gates.map(({ subject, name, problem, detail = '' }) => {
    const failure = problem && `<failure message="${escapeMarkup(problem)}">${escapeMarkup(detail)}</failure>`
    return `    <testcase classname="${escapeMarkup(subject)}" name="${escapeMarkup(name)}">${failure ?? ''}</testcase>\n`
  })
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n  <testsuite ${counts}>\n${cases.join('')}  </testsuite>\n</testsuites>\n`
}
