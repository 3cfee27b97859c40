const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 })
const cents = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' })
const fractions = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 })

export const formatCount = (count: number): string => whole.format(count)

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${formatCount(count)} ${count === 1 ? noun : many}`

/** Three significant digits under a dollar, so that a small cost never reads as $0.00. */
export function formatUsd(usd: number | null): string {
  if (usd === null) return 'no price'
  const size = Math.abs(usd)
  if (size >= 0.9995) return cents.format(usd)
  return `${usd < 0 ? '-' : ''}$${fractions.format(size).replace(/^0\.\d$/, '$&0')}`
}

export function formatMs(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1).replace(/\.0$/, '')} s`
  const seconds = Math.round(ms / 1000)
  return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ''}`
}

/** The start of a text on one line. */
export function preview(text: string, length = 80): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim()
  if (line.length <= length) return line
  const characters = Array.from(line.slice(0, 2 * length + 1))
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : line
}
