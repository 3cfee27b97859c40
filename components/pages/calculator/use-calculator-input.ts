import { useSearchParams } from 'next/navigation'
import { useEffect, useState } from 'react'
import { type CalculatorInput, calculatorQuery, readCalculatorQuery } from '@/lib/cost/calculator/calculator-input'

/** Browsers limit how often the address may change, and a drag would pass that. */
const ADDRESS_QUIET_MS = 120

const stateOf = (query: string) => ({ ...readCalculatorQuery(query), seen: query, written: query, edited: false })

/** The calculator's input, kept in the address with the price that was used, so that a link gives the same figures. */
export function useCalculatorInput() {
  const query = useSearchParams().toString()
  const [state, setState] = useState(() => stateOf(query))
  const [rates, setUsedRates] = useState<string>()
  const { input, problems, seen, written, edited } = state
  if (query !== seen) setState(query === written ? { ...state, seen: query } : stateOf(query))

  useEffect(() => {
    if (!edited && (rates === input.rates || problems.length > 0)) return
    const timer = setTimeout(() => {
      const next = calculatorQuery({ ...input, rates })
      setState((last) => ({ ...last, written: next }))
      history.replaceState(null, '', `${location.pathname}${next && '?'}${next}`)
    }, ADDRESS_QUIET_MS)
    return () => clearTimeout(timer)
  }, [input, edited, rates, problems])

  const set = (change: Partial<CalculatorInput>) =>
    setState((last) => ({
      ...last,
      input: { ...last.input, ...('model' in change && { rates: undefined }), ...change },
      problems: [],
      edited: true,
    }))
  return { input, problems, set, setUsedRates }
}
