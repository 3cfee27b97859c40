import type { ObservationBill } from '@/lib/cost/bill'
import { carriageOf } from '@/lib/cost/bill-words'
import { formatCount } from '@/lib/text/format'

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 })
const ROUNDED_FROM = 10_000

export const shortCount = (count: number): string => (count < ROUNDED_FROM ? formatCount(count) : compact.format(count))

/** Size × sends = total, for the foot of a node. The words give way in a narrow container. */
export function Carriage({ observation }: { observation: ObservationBill }) {
  const { sends, tokens } = observation
  const { each, exact } = carriageOf(observation)
  const long = `${shortCount(each)}${shortCount(sends)}${shortCount(tokens)}`.length > 8
  return (
    <>
      {shortCount(each)}
      <span className={long ? '@max-[12.5rem]:sr-only' : '@max-[9.5rem]:sr-only'}> tok</span> × {shortCount(sends)}
      <span className={long ? '@max-[11rem]:sr-only' : '@max-[8rem]:sr-only'}>
        {' '}
        {sends === 1 ? 'send' : 'sends'}
      </span>{' '}
      {exact && tokens < ROUNDED_FROM ? '=' : '≈'} {shortCount(tokens)}
    </>
  )
}
