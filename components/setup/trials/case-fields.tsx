import { type ComponentProps, useState } from 'react'
import type { DraftCase } from '@/components/state/scenario/cases-store'
import { Chip } from '@/components/ui/chip'
import { TextField } from '@/components/ui/fields/fields'
import { parseJson } from '@/lib/base/json-path'
import { answersOf, Case } from '@/lib/experiments/selection/case'

interface CaseFieldProps extends Pick<ComponentProps<typeof TextField>, 'label' | 'bare' | 'className' | 'list'> {
  given: DraftCase
  onChange: (change: Partial<DraftCase>) => void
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

export function ArgsField({ given: { args, invalidArgs }, onChange, ...field }: CaseFieldProps) {
  const [typed, setTyped] = useState<string>()
  const accept = (text: string) => {
    const parsed = Case.shape.args.safeParse(text.trim() ? (parseJson(text) ?? null) : undefined)
    setTyped(text)
    onChange({ args: parsed.data, invalidArgs: parsed.success ? undefined : text })
  }
  return (
    <TextField
      {...field}
      placeholder="any valid"
      aria-invalid={Boolean(invalidArgs)}
      hint={invalidArgs && <span className="text-bad">{'Write JSON, such as {"city": "Rome"}.'}</span>}
      value={typed ?? invalidArgs ?? (args ? JSON.stringify(args) : '')}
      onChange={accept}
      onBlur={() => setTyped(undefined)}
    />
  )
}

/** `first` is the number of an earlier case that asks the same. */
export const SourceChips = ({ given: { source, system, context, catalog }, first }: { given: Case; first?: number }) =>
  [
    source === 'model' && 'model-written',
    context ? 'frozen context' : system !== undefined && 'own system prompt',
    catalog && 'own tools',
    first !== undefined && `counts with case ${first}`,
  ].map((words) => words && <Chip key={words}>{words}</Chip>)
