import { useMemo } from 'react'
import { kindColour, percent, Swatch } from '@/components/ui/charts/swatch'
import { DiffView } from '@/components/ui/content/diff-view'
import { Fold, Section } from '@/components/ui/section'
import { TableHead } from '@/components/ui/table-head'
import { formatCount, formatMs, formatUsd } from '@/lib/base/format'
import { sumOf } from '@/lib/base/sum'
import { KIND_LABELS, KINDS } from '@/lib/cost/call-bill'
import type { Side } from './align'
import { differingSettings } from './settings'

function totalsOf({ run, bill }: Side) {
  const timed = !run.imported?.unrecorded.includes('times')
  const ms = timed ? sumOf(run.main.turns, ({ spent }) => spent.ms) : null
  return {
    bill,
    tokens: bill.tokens,
    costUsd: bill.costUsd,
    ms,
    modelCalls: run.decisions.length,
    toolCalls: run.calls.size,
  }
}

const ROWS = [
  ['Tokens', 'tokens', formatCount],
  ['Cost', 'costUsd', formatUsd],
  ['Time', 'ms', formatMs],
  ['Model calls', 'modelCalls', formatCount],
  ['Tool calls', 'toolCalls', formatCount],
] as const

/** In characters. A longer difference would push the steps off the screen. */
const LONGEST_OPEN = 1500

function changeOf(a: number | null, b: number | null, format: (value: number) => string, isFinished: boolean): string {
  if (a === null || b === null) return 'unknown'
  if (Math.abs(a - b) < 1e-12) return isFinished ? 'the same' : 'none yet'
  const ratio = a > 0 && b > 0 ? ` (${Number((b / a).toPrecision(3))}×)` : ''
  return `${b > a ? '+' : '−'}${format(Math.abs(b - a))}${ratio}`
}

export function Differences({ a, b, isFinished }: { a: Side; b: Side; isFinished: boolean }) {
  const isUnrecorded = [a, b].some(({ run }) => run.imported)
  const [first, second] = useMemo(() => [totalsOf(a), totalsOf(b)] as const, [a, b])
  const most = Math.max(first.tokens, second.tokens, 1)
  const kinds = KINDS.filter((kind) => first.bill.kinds[kind].tokens + second.bill.kinds[kind].tokens > 0)
  const [before, after] = useMemo(() => differingSettings(a.run, b.run), [a, b])
  const basis = first.bill.estimated || second.bill.estimated ? '≈ Estimated' : 'As reported'
  return (
    <div className="grid gap-x-8 gap-y-4 md:grid-cols-2">
      <table aria-label="Totals" className="data-table self-start text-right [&_th]:static [&_th]:whitespace-normal">
        <TableHead headings={[[basis, 'text-left'], 'A', 'B', `B against A${isFinished ? '' : ', so far'}`]} />
        <tbody>
          {ROWS.map(([name, key, format]) => (
            <tr key={key}>
              <td className="text-left">{name}</td>
              {[first[key], second[key]].map((value, index) => (
                <td key={index}>{value === null ? (key === 'ms' ? 'not recorded' : 'no price') : format(value)}</td>
              ))}
              <td className="font-medium">{changeOf(first[key], second[key], format, isFinished)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <div className="min-w-0 space-y-3 pt-1.5">
        <Section title="The bill, by what was sent">
          {[first, second].map(({ bill }, index) => (
            <div key={index} className="flex items-center gap-2 text-xs text-muted">
              {'AB'[index]}
              <div
                role="img"
                aria-label={kinds
                  .map((kind) => `${KIND_LABELS[kind]} ${formatCount(bill.kinds[kind].tokens)}`)
                  .join(', ')}
                className="flex h-4 flex-1"
              >
                {kinds.map((kind) => (
                  <div
                    key={kind}
                    title={`${KIND_LABELS[kind]}: ${formatCount(bill.kinds[kind].tokens)} tokens`}
                    style={{ width: percent(bill.kinds[kind].tokens / most), backgroundColor: kindColour(kind) }}
                  />
                ))}
              </div>
            </div>
          ))}
          <p className="flex flex-wrap gap-x-3 text-xs text-muted">
            {kinds.map((kind) => (
              <span key={kind}>
                <Swatch colour={kindColour(kind)} />
                {KIND_LABELS[kind]}
              </span>
            ))}
          </p>
        </Section>
        {before || after ? (
          <Fold open={before.length + after.length <= LONGEST_OPEN} title="What differs in the set-up">
            <DiffView before={before} after={after} />
          </Fold>
        ) : (
          <p className="text-muted">
            {isUnrecorded
              ? 'What the traces hold of the set-ups is the same. They leave out settings such as temperature.'
              : 'The set-ups are the same: the model and its settings, prompt, tools, policies, access rules, caps, checks and faults.'}
          </p>
        )}
      </div>
    </div>
  )
}
