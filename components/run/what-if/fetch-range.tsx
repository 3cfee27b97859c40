import { formatShare } from '@/lib/cost/bill-words'

interface RangeProps {
  /** The recorded amount. `amounts` are for no fetch, one fetch per paged result, and every page read. */
  was: number
  amounts: [none: number, one: number, all: number]
  format: (amount: number) => string
}

/** What a window would have cost depends on how much the model fetches, which no stored run can tell. */
export function FetchRange({ was, amounts: [none, one, all], format }: RangeProps) {
  const cases = { 'No fetch': none, 'One for each long result': one, 'Every page': all }
  return (
    <>
      <b className="text-base font-semibold">
        {format(none)} to {format(all)}
      </b>{' '}
      <span className="text-xs text-muted">against {format(was)}</span>
      <span className="flex flex-wrap gap-x-3 text-xs">
        {Object.entries(cases).map(([name, amount]) => (
          <span key={name} title={format(amount)} className="whitespace-nowrap">
            <span className="text-muted">{name}</span>{' '}
            <span className={amount <= was ? 'text-good' : 'text-bad'}>
              {amount <= was ? 'saves' : 'adds'} {formatShare(Math.abs(was - amount) / (was || 1))}
            </span>{' '}
          </span>
        ))}
      </span>
    </>
  )
}
