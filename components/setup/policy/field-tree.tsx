import { ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { IconButton } from '@/components/ui/button'
import { type Choice, withField } from '@/lib/policies/choose-fields'
import type { Outline } from '@/lib/policies/outline'

const OPEN_DEPTH = 2

interface TreeProps {
  outline: Outline
  choice: Choice | undefined
  onChange: (choice: Choice | undefined) => void
  /** The names of the fields above. */
  path?: string[]
}

function Field({ path, ...tree }: Required<TreeProps>) {
  const { outline, choice, onChange } = tree
  const [open, setOpen] = useState(path.length <= OPEN_DEPTH)
  const name = path.join('.')
  const hasFields = outline.fields.length > 0
  return (
    <li>
      <div className={`flex items-center ${hasFields ? '' : 'pl-6.5'}`}>
        {hasFields && (
          <IconButton
            icon={ChevronRight}
            label={`Fields of ${name}`}
            aria-expanded={open}
            className={open ? 'rotate-90' : ''}
            onClick={() => setOpen(!open)}
          />
        )}
        <label className="flex min-h-6.5 min-w-0 flex-1 cursor-pointer items-center gap-1.5 rounded px-1 font-mono text-xs hover:bg-raised">
          <input
            type="checkbox"
            aria-label={name || '""'}
            className="shrink-0"
            checked={choice === true}
            ref={(box) => void (box && (box.indeterminate = choice !== undefined && choice !== true))}
            onChange={({ target }) => onChange(target.checked || undefined)}
          />
          <span className="max-w-3/4 shrink-0 truncate">
            {path.at(-1)}
            {'[]'.repeat(outline.lists)}
          </span>
          <span className="truncate text-muted">{outline.example}</span>
        </label>
      </div>
      {open && hasFields && <FieldTree {...tree} path={path} />}
    </li>
  )
}

/** A result's fields, each with a box to tick. */
export const FieldTree = ({ outline, choice, onChange, path = [] }: TreeProps) => (
  <ul className={path.length > 0 ? 'pl-4' : ''}>
    {outline.fields.map(([name, inner]) => (
      <Field
        key={name}
        path={[...path, name]}
        outline={inner}
        choice={choice === true || choice?.get(name)}
        onChange={(changed) => onChange(withField(outline, choice, name, changed))}
      />
    ))}
  </ul>
)
