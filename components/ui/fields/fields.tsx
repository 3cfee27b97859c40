import clsx from 'clsx'
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from 'react'
import { type NumberRule, readNumber, ruleWords, UNBOUNDED, writeNumber } from '@/lib/base/read-number'

export interface Labelled {
  label: string
  hint?: ReactNode
  /** The label is read out but not shown. */
  bare?: boolean
  className?: string
}

/** What every field and editor is given. */
export type Bound<Value> = { value: Value; onChange: (value: Value) => void }

type Described = { id: string; 'aria-describedby'?: string }

interface FieldProps extends Labelled {
  children: (control: Described) => ReactNode
}

export function Field({ label, hint, bare, className, children }: FieldProps) {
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
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> &
  Bound<Value>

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

type TextAreaProps = Own<'textarea', string> & { code?: boolean }

export const TextArea = ({ label, hint, bare, className, code, onChange, ...rest }: TextAreaProps) => (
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

export type Option<Value> = Value | readonly [value: Value, label: string]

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

const stillUsing = (problem: string, value: string) => (
  <span className="text-bad">{`${problem} ${value ? `Still using ${value}.` : 'Nothing has changed.'}`}</span>
)

/** Text that stands for a value. While it is being typed it may be wrong, and the last good value holds. */
export function ParsedField({ value, accept, hint, ...rest }: ParsedProps) {
  const [typing, setTyping] = useState<{ text: string; problem: string | void }>()
  return (
    <TextField
      {...rest}
      value={typing?.text ?? value}
      aria-invalid={Boolean(typing?.problem)}
      hint={typing?.problem ? stillUsing(typing.problem, value) : hint}
      onChange={(text) => setTyping({ text, problem: accept(text.trim()) })}
      onBlur={() => !typing?.problem && setTyping(undefined)}
    />
  )
}

interface NumberProps extends Omit<ParsedProps, 'value' | 'accept'>, Partial<NumberRule> {
  value: number | undefined
  onChange: (value: number) => void
  /** Allows the field to be left empty. */
  onClear?: () => void
}

/** What is typed takes effect on Enter or on leaving the field, so typing 25 never applies 2. Esc reverts it. */
export function NumberField(props: NumberProps) {
  const { value, min = 0, max = UNBOUNDED, whole, unit, hint, onChange, onClear, ...rest } = props
  const [typed, setTyped] = useState<string>()
  const rule = { min, max, whole, unit }
  const shown = value === undefined ? '' : writeNumber(value, rule)
  const isCleared = typed?.trim() === '' && (onClear !== undefined || value === undefined)
  const reading = typed === undefined || isCleared ? undefined : readNumber(typed, rule)
  const problem = reading && reading.value === undefined && (reading.cause ?? `Enter ${ruleWords(rule)}.`)

  function commit(): void {
    if (typed === undefined || problem) return
    setTyped(undefined)
    if (reading?.value === value) return
    if (reading?.value === undefined) onClear?.()
    else onChange(reading.value)
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (typed === undefined || (event.key !== 'Enter' && event.key !== 'Escape')) return
    // The key is for this field, not for the form or dialog around it.
    event.preventDefault()
    event.stopPropagation()
    if (event.key === 'Enter') commit()
    else setTyped(undefined)
  }
  return (
    <TextField
      {...rest}
      value={typed ?? shown}
      aria-invalid={Boolean(problem)}
      hint={problem ? stillUsing(problem, shown) : hint}
      onChange={setTyped}
      onKeyDown={onKeyDown}
      // A field stays the active element while the person looks at another window.
      onBlur={({ target }) => target !== document.activeElement && commit()}
    />
  )
}

export function Switch({ label, hint, bare, value, onChange }: Omit<Labelled, 'className'> & Bound<boolean>) {
  const id = useId()
  return (
    <div className="relative flex items-start gap-2">
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={value}
        aria-checked={value}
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
