export const DAY_MS = 86_400_000

/** As `2027-01-31`. */
export const utcDayOf = (time: number): string => new Date(time).toISOString().slice(0, 10)
