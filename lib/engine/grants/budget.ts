import { formatUsd } from '../../base/format'
import { DAY_MS, utcDayOf } from '../../base/utc-day'
import { tidy } from '../../cost/prices/cost-of'
import type { Account, Balance } from '../../store/team/spend'
import type { Caller } from '../team/caller'
import type { Budget } from './grants-schema'

/** In UTC, on which all processes agree. */
export const budgetDay = utcDayOf

export const accountOf = ({ project, person }: Caller, now: number): Account => ({
  project: project.id,
  day: budgetDay(now),
  person: person.id,
})

export const budgetOf = (dailyUsd: number, { spentUsd, heldUsd }: Balance, now: number): Budget => ({
  dailyUsd,
  spentUsd,
  heldUsd,
  leftUsd: Math.max(0, tidy(dailyUsd - spentUsd - heldUsd)),
  renewsAt: now - (now % DAY_MS) + DAY_MS,
})

export function renewalWords(now: number): string {
  const minutes = Math.ceil((DAY_MS - (now % DAY_MS)) / 60_000)
  const wait = minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
  return `It renews at 00:00 UTC, in ${wait}. Until then, use the scripted model or a key of your own, or ask an admin.`
}

export const usedUpWords = ({ dailyUsd, leftUsd }: Budget, now: number): string =>
  `Your daily budget of ${formatUsd(dailyUsd)} has ${formatUsd(leftUsd)} left, which is too little for this call. ${renewalWords(now)}`
