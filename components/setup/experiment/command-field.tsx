import { type Bound, type Labelled, ParsedField } from '@/components/ui/fields/fields'
import { messageOf } from '@/lib/base/input-error'
import { lineOf, wordsOf } from '@/lib/tools/config/command-words'

type FieldProps<Value> = Bound<Value> & Labelled & { placeholder?: string }

/** Shows why `read` refused a text, and keeps the last good value. */
const accepting = (read: (text: string) => void) => (text: string) => {
  try {
    return read(text)
  } catch (error) {
    return messageOf(error)
  }
}

/** A program and its arguments on one line. An empty line is no words. */
export const CommandField = ({ value, onChange, ...field }: FieldProps<string[]>) => (
  <ParsedField
    {...field}
    className="[&_input]:font-mono [&_input]:text-xs"
    value={lineOf(value)}
    accept={accepting((line) => onChange(wordsOf(line, 'The command')))}
  />
)

function variablesIn(line: string): Record<string, string> {
  const pairs = wordsOf(line, 'The list').map((word) => {
    const [, name, , value = ''] = /^([^=]+)=(["']?)(.*)\2$/s.exec(word) ?? []
    if (!name) throw new Error(`Write each variable as NAME=VALUE, not "${word}".`)
    return [name, value] as const
  })
  return Object.fromEntries(pairs)
}

export const EnvField = ({ value, onChange, ...field }: FieldProps<Record<string, string>>) => (
  <ParsedField
    {...field}
    className="[&_input]:font-mono [&_input]:text-xs"
    placeholder="NAME=VALUE KEY=${SECRET}"
    value={lineOf(Object.entries(value).map((pair) => pair.join('=')))}
    accept={accepting((line) => onChange(variablesIn(line)))}
  />
)
