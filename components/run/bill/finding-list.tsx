import type { Billed } from '@/components/state/run/bill-store'
import { useRunView } from '@/components/state/run/run-view'
import { formatUsd, plural } from '@/lib/base/format'
import type { Finding } from '@/lib/cost/findings'
import { SlimmerButton } from './slimmer-button'
import { useFindings } from './use-findings'

const TITLES: Record<Finding['kind'], string> = {
  'fat-observation': 'Fat observation',
  'repeated-read': 'Repeated read',
  'repeated-error': 'Repeated error',
  'long-context': 'Long context',
  'long-hunt': 'Long hunt',
  'small-results': 'Many small results',
  'retry-storm': 'Retry storm',
  'no-cache': 'Caching is off',
  'broken-cache': 'Broken cache prefix',
}

/** Beside the bars, or above them in a narrow pane. */
export function FindingList({ billed }: { billed: Billed }) {
  const { inspect, bills } = useRunView()
  const { observations } = billed
  const findings = useFindings(billed)
  if (findings.length === 0) return null
  return (
    <ol
      aria-label="Findings"
      className="max-h-[55%] shrink-0 overflow-auto border-b bg-sunken p-1 @2xl:order-last @2xl:max-h-none @2xl:w-60 @2xl:border-b-0 @2xl:border-l"
    >
      {findings.map(({ kind, seq, text, saving }) => (
        <li key={`${kind} ${seq}`}>
          <button
            type="button"
            title={text}
            onClick={() => inspect(seq)}
            {...(observations.has(seq) && bills.hoverProps(seq))}
            className="w-full rounded px-2 py-1 text-left text-xs -outline-offset-2 hover:bg-raised"
          >
            <span className="flex justify-between gap-2 font-semibold">
              <span className="link text-guard">{TITLES[kind]}</span>
              {saving.tokens > 0 && (
                <span>Save {saving.costUsd ? formatUsd(saving.costUsd) : plural(saving.tokens, 'token')}</span>
              )}
            </span>
            <span className="wrap-anywhere text-muted">{text}</span>
          </button>
          {kind === 'fat-observation' && (
            <div className="px-2 text-xs">
              <SlimmerButton observation={observations.get(seq)} />
            </div>
          )}
        </li>
      ))}
    </ol>
  )
}
