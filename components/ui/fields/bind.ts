/** Gives the `value` and `onChange` of the field for each key. `onChange` is told only what changed. */
export function bindChanges<Values>(values: Values, onChange: (change: Partial<NoInfer<Values>>) => void) {
  return <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange: (value: Values[Key]) => {
      const change: Partial<Values> = {}
      change[key] = value
      onChange(change)
    },
  })
}

/** Like `bindChanges`, but `onChange` is given all the values. */
export const bind = <Values>(values: Values, onChange: (values: NoInfer<Values>) => void) =>
  bindChanges(values, (change) => onChange({ ...values, ...change }))
