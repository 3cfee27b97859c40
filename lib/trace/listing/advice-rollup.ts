export const ADVICE_KINDS = [
  'repeated-error',
  'unused-tools',
  'no-cache',
  'broken-cache',
  'repeated-read',
  'long-context',
  'long-hunt',
  'fat-observation',
  'small-results',
  'cheaper-model',
] as const
export type AdviceKind = (typeof ADVICE_KINDS)[number]

/** Something to change. Runs that agree in all but `tools` and `detail` share one piece of advice. */
export interface Cause {
  kind: AdviceKind
  tool?: string
  /** Of an error, which is the same whichever tool meets it. */
  tools?: string[]
  /** The programs that a shell tool ran, such as `git diff`. */
  command?: string
  /** The error, the server, why the cache was lost, or the model. */
  subject?: string
  /** The part of the prefix that changed, or the cheaper model. */
  detail?: string
}

/**
 * What a change would have saved in one of a run's periods of spend. `count` is how often its cause was seen there, and
 * `step` is the first such place. A list, to keep a run's advice short.
 */
export type Saving = [at: number, step: number | null, count: number, tokens: number, usd: number, exampleUsd: number]

export interface AdviceCase extends Cause {
  savings: Saving[]
  /** Of unused tools: each one's part of the savings, from 0 to 1. */
  shares?: [tool: string, share: number][]
}

/** All that advice across runs needs of one. No token or dollar is in two of its cases. */
export interface AdviceRollup {
  source: string
  cases: AdviceCase[]
  /** The tools that it called. */
  called: string[]
}

/** No part has a line break. */
export const causeKey = ({ kind, tool = '', command = '', subject = '' }: Cause): string =>
  `${kind}\n${tool}\n${command}\n${subject}`
