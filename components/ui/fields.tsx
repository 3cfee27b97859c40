import clsx from 'clsx'
import { type ComponentProps, type ReactNode, useId, useState } from 'react'

interface Labelled {
  label: string
  hint?: ReactNode
  /** The label is read out but not shown. */
  bare?: boolean
  className?: string
}

type Described = { id: string; 'aria-describedby'?: string }

function Field({ label, hint, bare, className, children }: Labelled & { children: (control: Described) => ReactNode }) {
  const id = useId()
  return (
    <div className={clsx('relative flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className={bare ? 'sr-only' : 'text-xs font-medium text-muted'}>
        {label}
      </label>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  )
}

type Own<Tag extends 'input' | 'textarea' | 'select', Value> = Labelled &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value; onChange: (value: Value) => void }

export const TextField = ({ label, hint, bare, className, onChange, ...rest }: Own<'input', string>) => (
  <Field {...{ label, hint, bare, className }}>
    {(control) => (
      <input
        className="control"
        autoComplete="off"
        spellCheck={false}
        {...control}
        {...rest}
        onChange={(event) => onChange(event.target.value)}
      />
    )}
  </Field>
)

export const TextArea = ({
  label,
  hint,
  bare,
  className,
  code,
  onChange,
  ...rest
}: Own<'textarea', string> & { code?: boolean }) => (
  <Field {...{ label, hint, bare, className }}>
    {(control) => (
      <textarea
        className={clsx('control py-1.5', code && 'font-mono text-xs', !rest.rows && 'field-sizing-content max-h-64')}
        spellCheck={!code}
        {...control}
        {...rest}
        onChange={(event) => onChange(event.target.value)}
      />
    )}
  </Field>
)

type Option<Value> = Value | readonly [value: Value, label: string]

export function Select<Value extends string>(props: Own<'select', Value> & { options: readonly Option<Value>[] }) {
  const { label, hint, bare, className, onChange, options, ...rest } = props
  const pairs = options.map((option) => (typeof option === 'string' ? ([option, option] as const) : option))
  const choose = (index: number) => pairs[index] && onChange(pairs[index][0])
  return (
    <Field {...{ label, hint, bare, className }}>
      {(control) => (
        <select className="control" {...control} {...rest} onChange={(event) => choose(event.target.selectedIndex)}>
          {pairs.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Field>
  )
}

interface ParsedProps extends Labelled {
  value: string
  placeholder?: string
  /** Uses the text, or returns what is wrong with it. */
  accept: (text: string) => string | void
}

/** Text that stands for a value. While it is being typed it may be wrong, and the last good value holds. */
export function ParsedField({ value, accept, hint, ...rest }: ParsedProps) {
  const [typing, setTyping] = useState<{ text: string; problem: string | void }>()
  return (
    <TextField
      {...rest}
      value={typing?.text ?? value}
      aria-invalid={Boolean(typing?.problem)}
      hint={
        typing?.problem ? (
          <span className="text-bad">{`${typing.problem} Still using ${value || 'the default'}.`}</span>
        ) : (
          hint
        )
      }
      onChange={(text) => setTyping({ text, problem: accept(text.trim()) })}
      onBlur={() => !typing?.problem && setTyping(undefined)}
    />
  )
}

interface NumberProps extends Omit<ParsedProps, 'value' | 'accept'> {
  value: number | undefined
  min?: number
  max?: number
  whole?: boolean
  onChange: (value: number) => void
  /** Allows the field to be left empty. */
  onClear?: () => void
}

export function NumberField({ value, min = 0, max = 1e12, whole, onChange, onClear, ...rest }: NumberProps) {
  const accept = (text: string) => {
    if (!text && onClear) return onClear()
    const number =
      /^(\d{1,3}(,\d{3})+|\d*)(\.\d*)?$/.test(text) && !/^0,|^$/.test(text) ? Number(text.replaceAll(',', '')) : NaN
    if (number >= min && number <= max && (!whole || Number.isInteger(number))) return onChange(number)
    return `Enter a ${whole ? 'whole ' : ''}number from ${min}${max < 1e12 ? ` to ${max}` : ' up'}.`
  }
  return (
    <ParsedField
      {...rest}
      value={value?.toLocaleString('en-US', { maximumFractionDigits: 10 }) ?? ''}
      accept={accept}
    />
  )
}

interface SwitchProps {
  label: string
  hint?: ReactNode
  bare?: boolean
  checked: boolean
  onChange: (checked: boolean) => void
}

export function Switch({ label, hint, bare, checked, onChange }: SwitchProps) {
  const id = useId()
  return (
    <div className="relative flex items-start gap-2">
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={checked}
        aria-checked={checked}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onChange(event.target.checked)}
        className="mt-0.5 h-4 w-7 shrink-0 cursor-pointer appearance-none rounded-full bg-wire p-0.5 before:block before:size-3 before:rounded-full before:bg-surface before:transition-transform checked:bg-ink checked:before:translate-x-3"
      />
      <div className={bare ? 'sr-only' : 'min-w-0'}>
        <label htmlFor={id} className="cursor-pointer">
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-xs text-muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  )
}
