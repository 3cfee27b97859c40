import type { ComponentProps } from 'react'
import { Chip } from '@/components/ui/chip'
import { ParsedField, TextField } from '@/components/ui/fields/fields'
import { parseJson } from '@/lib/base/json-path'
import { answersOf, Case } from '@/lib/experiments/selection/case'

interface CaseFieldProps extends Pick<ComponentProps<typeof TextField>, 'label' | 'bare' | 'className' | 'list'> {
  given: Case
  onChange: (change: Partial<Case>) => void
}

/** `known` holds the catalog's names, and is undefined while that loads. */
export function ToolField({ given, known, onChange, ...field }: CaseFieldProps & { known?: ReadonlySet<string> }) {
  const names = given.catalog ? new Set(given.catalog.map(({ name }) => name)) : known
  const stray = answersOf(given)
    .flat()
    .find(({ name }) => names && !names.has(name))
  return (
    <TextField
      {...field}
      placeholder="no tool"
      aria-invalid={Boolean(stray)}
      hint={stray && <span className="wrap-anywhere text-bad">No tool is named {stray.name}.</span>}
      value={given.tool}
      onChange={(tool) => onChange({ tool })}
    />
  )
}

export function ArgsField({ given: { args }, onChange, ...field }: CaseFieldProps) {
  const accept = (text: string) => {
    const parsed = Case.shape.args.safeParse(text ? (parseJson(text) ?? null) : undefined)
    return parsed.success ? onChange({ args: parsed.data }) : 'Write JSON, such as {"city": "Rome"}.'
  }
  return <ParsedField {...field} placeholder="any valid" value={args ? JSON.stringify(args) : ''} accept={accept} />
}

export const SourceChips = ({ given: { source, context, catalog } }: { given: Case }) =>
  [source === 'model' && 'model-written', context && 'frozen context', catalog && 'own tools'].map(
    (words) => words && <Chip key={words}>{words}</Chip>,
  )
