import { useId, useMemo, useState } from 'react'
import { changeCases, type DraftCase } from '@/components/state/scenario/cases-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { TextArea } from '@/components/ui/fields/fields'
import { LongList } from '@/components/ui/long-list'
import { RemoveButton } from '@/components/ui/remove-button'
import { takeFocus } from '@/components/ui/take-focus'
import { firstEquals } from '@/lib/experiments/selection/equal-cases'
import { allowedTools } from '@/lib/scenario/setup'
import { ArgsField, SourceChips, ToolField } from './case-fields'

const COLUMNS =
  'grid grid-cols-[1.5rem_1fr_1fr_auto] items-start gap-1.5 sm:grid-cols-[1.5rem_minmax(0,5fr)_minmax(0,3.5fr)_minmax(0,3fr)_1.625rem]'
const CODE = '[&_input]:font-mono [&_input]:text-xs [&_input]:text-ellipsis'

/** Both a tool's name and its original name are accepted, so that renaming it breaks no case. */
export function useToolNames(): Set<string> | undefined {
  const { preview } = usePreview()
  return preview && new Set(allowedTools(preview).flatMap(({ name, source }) => [name, source.name]))
}

export function CaseTable({ cases }: { cases: DraftCase[] }) {
  const known = useToolNames()
  const list = useId()
  const firsts = useMemo(() => firstEquals(cases), [cases])
  const [view, setView] = useState<{ count: number; removed: number; firstAdded?: number }>({
    count: cases.length,
    removed: 0,
  })
  // Added cases are brought into view. A removal gives the rows new keys, so that no half-typed text moves to another case.
  if (cases.length > view.count) setView({ ...view, count: cases.length, firstAdded: view.count })
  if (cases.length < view.count) setView({ count: cases.length, removed: view.removed + 1 })
  return (
    <div className="space-y-1.5">
      <div aria-hidden className={`${COLUMNS} text-xs font-medium text-muted max-sm:hidden`}>
        <span className="col-start-2">Prompt</span>
        <span>Expected tool</span>
        <span>Argument checks</span>
      </div>
      <LongList as="ol" label="Cases" items={cases} rowHeight={38} reveal={view.firstAdded}>
        {(given, row, place) => {
          const number = place + 1
          const onChange = (change: Partial<DraftCase>) =>
            changeCases((all) => all.with(place, { ...given, ...change }))
          const first = (firsts[place] ?? place) + 1
          const field = { bare: true, given, onChange }
          return (
            <li className={`${COLUMNS} pb-1.5 max-sm:pb-3`} {...row}>
              <span className="pt-2 text-right text-xs text-muted tabular-nums">{number}</span>
              <div className="space-x-1 max-sm:col-span-2">
                <TextArea
                  bare
                  ref={
                    given.prompt === '' && place === (view.firstAdded ?? 0) && number === cases.length
                      ? takeFocus
                      : undefined
                  }
                  label={`Prompt of case ${number}`}
                  placeholder="What a user says"
                  className="mr-0 [&_textarea]:max-h-24 [&_textarea]:resize-none"
                  readOnly={Boolean(given.context)}
                  value={given.prompt}
                  onChange={(prompt) => onChange({ prompt })}
                />
                <SourceChips given={given} first={first < number && given.prompt.trim() ? first : undefined} />
              </div>
              <ToolField
                {...field}
                label={`Expected tool of case ${number}`}
                className={`${CODE} max-sm:col-start-2`}
                list={list}
                known={known}
              />
              <ArgsField {...field} key={view.removed} label={`Argument checks of case ${number}`} className={CODE} />
              <RemoveButton
                label={`Remove case ${number}`}
                className="mt-0.75 max-sm:col-start-4 max-sm:row-start-1"
                onClick={() => changeCases((all) => all.toSpliced(place, 1))}
              />
            </li>
          )
        }}
      </LongList>
      <datalist id={list}>
        {[...(known ?? [])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>

      <p className="pt-1 text-xs text-muted">
        Write <code>a | b</code> for either tool and <code>a + b</code> for both at once. A check is a value, or a rule
        such as <code>{'{"city": {"$contains": "Rome"}}'}</code>.
      </p>
    </div>
  )
}
