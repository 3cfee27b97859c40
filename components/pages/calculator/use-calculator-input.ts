import { createLoader, createSerializer, parseAsString, useQueryStates } from 'nuqs'
import { useEffect, useMemo, useState } from 'react'
import { CalculatorInput, calculatorQuery, readCalculatorQuery } from '@/lib/cost/calculator/calculator-input'

// As text, since the calculator reads the values itself, and names those that are wrong.
const PARAMS = Object.fromEntries(CalculatorInput.keyof().options.map((name) => [name, parseAsString]))
const fromQuery = createLoader(PARAMS)
const toQuery = createSerializer(PARAMS)

/** The calculator's input, kept in the address with the price that was used, so that a link gives the same figures. */
export function useCalculatorInput() {
  const [given, setGiven] = useQueryStates(PARAMS)
  const [used, setUsedRates] = useState<string>()
  // A price that this page wrote follows the model's own. One that came in a link stays.
  const [written, setWritten] = useState<string>()
  const { input, problems } = useMemo(
    () => readCalculatorQuery(toQuery(given.rates === written ? { ...given, rates: null } : given)),
    [given, written],
  )
  const isStale = input.rates === undefined && problems.length === 0 && given.rates !== (used ?? null)
  useEffect(() => {
    if (!isStale) return
    // oxlint-disable-next-line react/set-state-in-effect -- It must change in the same render as the address.
    setWritten(used)
    void setGiven({ rates: used ?? null })
  }, [isStale, used, setGiven])

  function set(change: Partial<CalculatorInput>): void {
    const rates = 'model' in change ? undefined : (input.rates ?? written)
    void setGiven(fromQuery(calculatorQuery({ ...input, rates, ...change })))
  }
  return { input, problems, set, setUsedRates }
}
