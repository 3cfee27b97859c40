import { type Bound, Select, TextField } from '@/components/ui/fields/fields'
import type { ElicitedField } from '@/lib/tools/mcp/form-fields'

const EXAMPLES: Partial<Record<string, string>> = {
  email: 'name@example.com',
  uri: 'https://example.com',
  date: 'YYYY-MM-DD',
  'date-time': '2026-01-31T09:00:00Z',
}

export function ElicitedInput({ field, value, onChange }: { field: ElicitedField } & Bound<string[]>) {
  const { required, description, type, format = '', choices, initial } = field
  const label = required ? `${field.label} (required)` : field.label
  if (type === 'array')
    return (
      <fieldset className="min-w-0 space-y-1">
        <legend className="text-xs font-medium text-muted">{label}</legend>
        <div className="flex flex-wrap gap-x-3">
          {choices?.map(([choice, title]) => (
            <label key={choice} className="flex min-h-6 items-center gap-1.5">
              <input
                type="checkbox"
                checked={value.includes(choice)}
                onChange={({ target }) =>
                  onChange(value.filter((other) => other !== choice).concat(target.checked ? choice : []))
                }
              />
              {title}
            </label>
          ))}
        </div>
        {description && <p className="text-xs text-muted">{description}</p>}
      </fieldset>
    )
  const control = { label, hint: description, value: value[0] ?? '', onChange: (text: string) => onChange([text]) }
  if (choices) return <Select {...control} options={initial.length > 0 ? choices : [['', 'Not given'], ...choices]} />
  const example = type === 'string' ? EXAMPLES[format] : type === 'integer' ? 'A whole number' : 'A number'
  return <TextField {...control} placeholder={initial[0] ? `Default: ${initial[0]}` : example} />
}
