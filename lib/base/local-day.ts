const pad = (part: number, length = 2) => String(part).padStart(length, '0')

/** As `2027-01-31`, on this machine's clock. Empty for a time that no date can hold. */
export function dayOf(time: number): string {
  const date = new Date(time)
  return Number.isNaN(date.getTime())
    ? ''
    : `${pad(date.getFullYear(), 4)}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`
}

/** When the day that is `later` days after `day` begins on this machine's clock. Undefined unless `day` is one. */
export function midnight(day: string, later = 0): string | undefined {
  const date = new Date(`${day}T12:00`)
  if (!day || dayOf(date.getTime()) !== day) return undefined
  date.setDate(date.getDate() + later)
  date.setHours(0)
  return date.toISOString()
}

export const iso = (time: number): string => new Date(time).toISOString()
