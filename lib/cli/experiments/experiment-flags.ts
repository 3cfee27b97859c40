import { z } from 'zod'
import { parseWith } from '../../base/parse-with'
import { numeric } from '../scenario-flags'
import { Limit } from '../../experiments/attempt'

/** What `experimentFlags` declares. */
export interface ExperimentFlags {
  spend?: string
  spendTokens?: string
  concurrency?: string
  estimate?: boolean
  resume?: string
  out?: string[]
  everything?: boolean
}

/** The limit that the flags give, laid over that of a resumed experiment or the default. */
export function limitFromFlags({ spend, spendTokens, concurrency }: ExperimentFlags, base = Limit.parse({})): Limit {
  const { shape } = Limit.unwrap()
  const read = <Key extends keyof Limit>(key: Key, flag: string, text?: string) =>
    text === undefined ? {} : { [key]: parseWith(shape[key], text === 'none' ? null : numeric(text), flag) }
  return {
    ...base,
    ...read('costUsd', '--spend', spend),
    ...read('tokens', '--spend-tokens', spendTokens),
    ...read('concurrency', '--concurrency', concurrency),
  }
}

export function minPassOf(text: string | undefined): number | undefined {
  const rate = z.number('expected a rate such as 0.9 or 90%').min(0).max(1, 'expected a rate such as 0.9 or 90%')
  const percent = /^([\d.]+)%$/.exec(text ?? '')?.[1]
  return parseWith(rate.optional(), percent ? Number(percent) / 100 : numeric(text), '--min-pass')
}
