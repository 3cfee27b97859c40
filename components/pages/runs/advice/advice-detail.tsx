import { SlimmerLink } from '@/components/run/bill/slimmer-link'
import { runAddress } from '@/components/state/run/address'
import { CopyButton } from '@/components/ui/copy-button'
import { Link } from '@/components/ui/link'
import { formatUsd, plural } from '@/lib/base/format'
import { savingWords } from '@/lib/cost/advice/saving-words'
import { FAT } from '@/lib/cost/fat'
import type { AdviceItem } from '@/lib/trace/listing/advice-schema'

const MOST_STEPS = 2

/** Text between backticks is a command. */
const withCode = (text: string) =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))

function Places({ item: { places, runCount } }: { item: AdviceItem }) {
  return (
    <ul aria-label="Runs that show it" className="text-xs">
      {places.map(({ run, title, steps: [first, ...later], savesUsd }) => (
        <li key={run} className="flex min-h-6 items-center gap-2">
          <Link href={runAddress(run, first)} className="link truncate">
            {title || 'Untitled'}
          </Link>
          {later.slice(0, MOST_STEPS).map((step, index) => (
            <Link key={step} href={runAddress(run, step)} className="link shrink-0 text-muted">
              example {index + 2}
            </Link>
          ))}
          {savesUsd > 0 && <span className="ml-auto shrink-0 text-muted tabular-nums">{formatUsd(savesUsd)}</span>}
        </li>
      ))}
      {runCount > places.length && <li className="text-muted">and {plural(runCount - places.length, 'other run')}</li>}
    </ul>
  )
}

export function AdviceDetail({ item }: { item: AdviceItem }) {
  const { title, why, guess, paste, experiment } = item
  return (
    <section
      aria-label="Chosen advice"
      className="min-h-0 min-w-0 space-y-2 overflow-auto px-3.5 py-2.5 wrap-anywhere max-lg:border-t lg:border-l"
    >
      <h3 className="font-semibold">{withCode(title)}</h3>
      <p>{withCode(why)}</p>
      <p className="text-muted">
        {guess ? 'Might have saved' : 'Would have saved'} <b className="font-semibold text-ink">{savingWords(item)}</b>.
        {guess && ` This is a guess: it assumes that ${guess}.`}
      </p>
      {paste.map(({ into, text }) => (
        <div key={into} className="rounded border bg-sunken">
          <div className="flex items-center justify-between gap-2 pt-1 pr-1 pl-2 text-xs text-muted">
            Paste into {into}
            <CopyButton small text={text}>
              Copy
            </CopyButton>
          </div>
          <pre className="px-2 pb-1.5 text-xs whitespace-pre-wrap">{text}</pre>
        </div>
      ))}
      {experiment && <SlimmerLink run={experiment.run} of={{ seq: experiment.seq, size: FAT }} />}
      <Places item={item} />
    </section>
  )
}
