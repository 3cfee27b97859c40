import { InputError } from './input-error'
import { memoize } from './memoize'

/** No zone changes its offset within a quarter of an hour. */
const STEP_MS = 900_000

/** A time zone's clock, whose readings are counted in milliseconds as if they were UTC. */
export interface LocalClock {
  readingAt(time: number): number
  timeOf(reading: number): number
}

function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' })
  } catch {
    throw new InputError(`"${timeZone}" is not a time zone. Use a name such as Europe/Paris.`)
  }
}

export function localClock(timeZone: string): LocalClock {
  const format = offsetFormat(timeZone)
  const offsetOfStep = memoize((step: number) => {
    const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(step * STEP_MS)) ?? []
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000
  }, new Map())
  const offsetAt = (time: number) => offsetOfStep(Math.floor(time / STEP_MS))
  return {
    readingAt: (time) => time + offsetAt(time),
    timeOf(reading) {
      const guess = reading - offsetAt(reading - offsetAt(reading))
      // A reading that the clock skipped is taken to be the moment that it jumped.
      return Math.max(guess, reading - offsetAt(guess))
    },
  }
}
