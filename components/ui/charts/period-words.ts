import { DAY_MS } from '@/lib/base/utc-day'

const day = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })
const hour = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' })

/** When a period begins. Daylight saving time may shift a day by an hour, so days are named by their noon. */
export const periodStart = (from: number, ms: number): string =>
  ms < DAY_MS * 0.9 ? hour.format(from) : day.format(from + DAY_MS / 2)
