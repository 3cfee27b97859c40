import { type Labelled, type Option, Select } from './fields'

interface OptionalProps<Value> extends Labelled {
  /** The words of the first option, which stands for no value. */
  none: string
  options: readonly Option<Value>[]
  value?: Value
  onChange: (value: Value | undefined) => void
}

export function OptionalSelect<Value extends string>({
  none,
  options,
  value,
  onChange,
  ...field
}: OptionalProps<Value>) {
  const choose = (chosen: Value | '') => onChange(chosen || undefined)
  return <Select {...field} value={value ?? ''} options={[['', none], ...options]} onChange={choose} />
}
