import { useMemo } from 'react'
import { useBillState } from '@/components/state/run/run-view'
import { Chip } from '@/components/ui/chip'
import { Facts } from '@/components/ui/content/facts'
import { Section } from '@/components/ui/section'
import { formatCount, formatUsd, plural } from '@/lib/base/format'
import { afterSearch, catalogSizesOf } from '@/lib/cost/deferral-bill'
import type { Call } from '@/lib/trace/run'

function NextCall({ call }: { call: Call }) {
  const bill = useBillState((state) => state.billed)?.bill
  const after = useMemo(() => bill && afterSearch(bill, call), [bill, call])
  if (!after) return null
  const { next, lost } = after
  const { sent, all } = catalogSizesOf(next.entry.ledger)
  const about = (tokens: number) => `≈ ${formatCount(Math.round(tokens))}`
  const cache = !call.loaded?.length
    ? 'Kept: nothing new was loaded.'
    : lost
      ? `Lost: ${plural(lost.tokens, 'token')} were billed afresh${lost.costUsd ? `, for ${formatUsd(lost.costUsd)} more` : ''}.`
      : 'The tools come first in a request, so loading one starts a prompt cache again.'
  return (
    <Facts
      rows={[
        [
          'Next call',
          `${sent.tools} of ${plural(all.tools, 'tool')}: ${about(sent.tokens)} tokens, in place of ${about(all.tokens)}`,
        ],
        ['Cache', cache],
      ]}
    />
  )
}

/** What a tool search found, best first, and what loading it did to the next model call. */
export function SearchDetails({ call }: { call: Call }) {
  const found = call.attempts.at(-1)?.ended?.found
  if (!found) return null
  return (
    <Section title="Tools found" aside={call.loaded && `${call.loaded.length} loaded`}>
      {found.length === 0 && <p className="text-muted">No tool’s name, description or arguments match the query.</p>}
      <ol aria-label="Tools found" className="space-y-0.5">
        {found.map((name, index) => {
          const loaded = call.loaded?.find((tool) => tool.name === name)
          return (
            <li key={name} className="flex items-center gap-1.5">
              <span className="w-4 text-xs text-muted tabular-nums">{index + 1}</span>
              <code className="min-w-0 flex-1 truncate text-xs" title={loaded?.description}>
                {name}
              </code>
              {loaded && <span className="text-xs text-muted">≈ {formatCount(loaded.tokens)} tokens</span>}
              {call.loaded && <Chip tone={loaded && 'good'}>{loaded ? 'loaded' : 'already sent'}</Chip>}
            </li>
          )
        })}
      </ol>
      <NextCall call={call} />
    </Section>
  )
}
