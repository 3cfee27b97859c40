import { type ComponentProps, useEffect, useEffectEvent, useState } from 'react'
import { TextField } from './fields'

const QUIET_MS = 200
/** Each select lists only its most used values. Any other value can be given in the address. */
export const MOST_OPTIONS = 500

export const selectLook = (isSet: unknown) =>
  `max-w-44 max-sm:has-disabled:hidden [&>select]:field-sizing-content [&>select]:min-h-7 [&>select]:py-0 ${isSet ? '[&>select]:border-ink' : 'text-muted'}`

/** A field whose value lives in the address, which follows once the typing has paused. */
export function QuietField({ value, onChange, ...field }: ComponentProps<typeof TextField>) {
  const [typing, setTyping] = useState<string>()
  if (typing === value) setTyping(undefined)
  const settle = useEffectEvent(onChange)
  useEffect(() => {
    if (typing === undefined) return
    const timer = setTimeout(() => settle(typing), QUIET_MS)
    return () => clearTimeout(timer)
  }, [typing])
  return <TextField {...field} value={typing ?? value} onChange={setTyping} />
}
