import { formatCount } from '@/lib/base/format'
import type { ObservationBill } from '@/lib/cost/bill'
import { carriageOf } from '@/lib/cost/bill-words'

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
const ROUNDED_FROM = 100_000

export const shortCount = (count: number): string => (count < ROUNDED_FROM ? formatCount(count) : compact.format(count))

/** Size × sends = total, for the foot of a node. A narrow container shows only the numbers. */
export function Carriage({ observation, estimated }: { observation: ObservationBill; estimated?: boolean }) {
  const { sends, tokens } = observation
  const { each, exact } = carriageOf(observation)
  const long = `${shortCount(each)}${shortCount(sends)}${shortCount(tokens)}`.length > 6
  return (
    <>
      {estimated && '≈ '}
      {shortCount(each)}
      <span className={long ? '@max-[12rem]:sr-only' : '@max-[9.5rem]:sr-only'}> tok</span> × {shortCount(sends)}
      <span className={long ? '@max-[10rem]:sr-only' : '@max-[7.5rem]:sr-only'}>
        {' '}
        {sends === 1 ? 'send' : 'sends'}
      </span>{' '}
      {exact && tokens < ROUNDED_FROM ? '=' : '≈'} {shortCount(tokens)}
    </>
  )
}
