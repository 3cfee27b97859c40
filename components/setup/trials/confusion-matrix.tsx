import clsx from 'clsx'
import { useMemo } from 'react'
import { Select } from '@/components/ui/fields/fields'
import { Section } from '@/components/ui/section'
import { formatCount, preview } from '@/lib/base/format'
import { NO_TOOL } from '@/lib/experiments/selection/case'
import { type Cell, confusionOf } from '@/lib/experiments/selection/report'
import type { SelectionExperiment } from '@/lib/experiments/selection/selection'
import type { Attempt } from '@/lib/experiments/attempt'
import type { Opened } from './decisions-dialog'

const MOST_ROWS = 25

interface MatrixProps {
  experiment: SelectionExperiment
  variant: number
  onVariant: (variant: number) => void
  onOpen: (opened: Opened) => void
}

const inOrder = (labels: string[]) =>
  [...new Set(labels)].toSorted((a, b) => Number(a === NO_TOOL) - Number(b === NO_TOOL) || a.localeCompare(b))

function CellButton({ expected, chosen, trials, passed, onOpen }: Cell & Pick<MatrixProps, 'onOpen'>) {
  const title = `Expected ${expected}, chose ${preview(chosen)}`
  const missed = trials.length - passed
  const open = () => {
    const own = new Set<Attempt<unknown>>(trials)
    onOpen({ title, holds: (attempt) => own.has(attempt) })
  }
  const words = [passed > 0 && `✓ ${formatCount(passed)}`, missed > 0 && `✕ ${formatCount(missed)}`]
  return (
    <button
      type="button"
      aria-label={`${title}: ${passed} passed, ${missed} missed`}
      title={title}
      onClick={open}
      className={clsx(
        'h-7 w-full min-w-12 rounded px-1.5 font-medium whitespace-nowrap hover:underline',
        missed === 0 ? 'bg-good/10 text-good' : passed === 0 ? 'bg-bad/10 text-bad' : 'bg-guard/10 text-guard',
      )}
    >
      {words.filter(Boolean).join(' ')}
    </button>
  )
}

export function ConfusionMatrix({ experiment, variant, onVariant, onOpen }: MatrixProps) {
  const { variants } = experiment.spec
  const all = useMemo(() => confusionOf(experiment, variant), [experiment, variant])
  const worstFirst = [...new Set(all.map(({ expected }) => expected))]
  const rows = inOrder(worstFirst.slice(0, MOST_ROWS))
  const cells = all.filter(({ expected }) => rows.includes(expected))
  const columns = inOrder(cells.map(({ chosen }) => chosen))
  const picker = variants.length > 1 && (
    <Select
      bare
      label="Variant shown"
      className="max-w-52 text-ink"
      value={String(variant)}
      options={variants.map(({ name }, place) => [String(place), name] as const)}
      onChange={(place) => onVariant(Number(place))}
    />
  )
  return (
    <Section title="What was chosen" aside={picker}>
      {all.length === 0 ? (
        <p className="text-muted">No decision yet.</p>
      ) : (
        <div className="overflow-x-auto rounded-lg border p-1.5">
          <table aria-label="Confusion matrix" className="text-xs tabular-nums">
            <thead>
              <tr className="*:px-2 *:py-1 *:font-normal *:text-muted">
                <th className="text-left align-bottom whitespace-nowrap">Expected ↓ chosen →</th>
                {columns.map((chosen) => (
                  <th key={chosen} scope="col" className="align-bottom font-mono whitespace-nowrap">
                    <span
                      className={clsx(
                        'inline-block',
                        columns.length > 7 && 'rotate-180 text-left [writing-mode:vertical-rl]',
                      )}
                    >
                      {preview(chosen, 32)}
                    </span>
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((expected) => (
                <tr key={expected} className="border-t">
                  <th scope="row" className="max-w-64 min-w-32 px-2 text-left font-mono font-normal wrap-break-word">
                    {expected}
                  </th>
                  {columns.map((chosen) => {
                    const cell = cells.find((other) => other.expected === expected && other.chosen === chosen)
                    return (
                      <td key={chosen} className="p-0.5">
                        {cell && <CellButton {...cell} onOpen={onOpen} />}
                      </td>
                    )
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <p className="text-xs text-muted">✓ passed, ✕ missed. A miss with the expected tool had bad arguments.</p>
      {worstFirst.length > MOST_ROWS && (
        <p className="text-xs text-muted">
          The {MOST_ROWS} of {formatCount(worstFirst.length)} rows with the most misses. The CSV export has every
          decision.
        </p>
      )}
    </Section>
  )
}
